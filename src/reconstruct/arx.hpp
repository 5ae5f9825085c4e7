#pragma once

#include <optional>

#include "reconstruct/group_lasso.hpp"
#include "reconstruct/samples.hpp"

namespace boolfit::reconstruct {

/// Standardises each variable. First takes the logarithm of all but the inputs, and returns true, if that
/// makes the data likelier under a first-order autoregression.
bool prepare_values(const TimeCourses& data, Samples& samples);

/// The steps of each segment. Throws InputError if one has too few.
std::vector<std::vector<Step>> cut_into_segments(const TimeCourses& data, const Samples& samples,
                                                 const LassoOptions& options);

/// One target's regression.
struct Regression {
  Matrix correlations;  ///< A'y.
  double total_square;  ///< y'y.
  double observations;
  std::optional<Gram> own_gram;  ///< If some steps do not show the target, and so are left out.
};

/// The regressors of ARX models of one order. The blocks are the variables, each with its lags; then, unless
/// literal, the constant; then the unknown perturbation of each series. Before a series starts, a variable
/// holds its first value.
class ArxDesign {
 public:
  ArxDesign(const TimeCourses& data, const Samples& samples, const std::vector<std::vector<Step>>& segments,
            int order, bool literal, const std::atomic<bool>* cancel = nullptr);

  const Gram& gram() const { return gram_; }
  const Matrix& regressors(Index segment) const { return regressors_[segment]; }
  /// The penalties of equation 16 for lambdas of 1. Unless literal, a target's own lags and the constant are
  /// free, and a source pays less the more it resembles those lags, which take up that much of its effect.
  Penalty unit_penalty(Node target) const;
  Vector response(Node target, Index segment) const;
  Regression regression(Node target) const;
  /// The sum of a source's lag coefficients, which has the sign of its lasting effect.
  double gain(const Matrix& w, Index source, Index segment) const;

 private:
  Matrix raw_regressors(const TimeCourses& data, const std::vector<Step>& steps) const;
  void whiten(Matrix& regressors, Index segment);

  const Samples& samples_;
  const std::vector<std::vector<Step>>& segments_;
  Index order_;
  bool literal_;
  std::vector<Matrix> regressors_;
  Matrix gains_;  // Of each coefficient.
  Gram gram_;
};

}  // namespace boolfit::reconstruct
