#pragma once

#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit {

enum class LassoSolver { coordinate_descent, admm, proximal_gradient };

/// The weights of the two penalties in equation 16 of Yue et al. (2017).
struct Lambdas {
  double segment = 0;  ///< lambda 1, on a source's coefficients in one segment.
  double source = 0;   ///< lambda 2, on a source's coefficients in all segments together.
};

inline constexpr int max_order = 100;
inline constexpr std::size_t max_segments = 100;

struct LassoOptions : RankingControl {
  std::vector<int> orders{1, 2};     ///< One ARX model for each.
  std::size_t segments = 1;          ///< Each series is cut into this many equal parts,
  std::vector<double> cuts{};        ///< or else at these times, ascending.
  std::optional<Lambdas> lambdas{};  ///< Otherwise a path, on which BIC chooses.
  int reweightings = 2;
  LassoSolver solver = LassoSolver::coordinate_descent;
  /// Equation 16 on the values as given: no transform, scaling, intercept or whitening, own lags penalised.
  bool literal = false;
};

struct LassoResult {
  /// The score is an edge's frequency over orders and lambdas. Selected is the union of `segments`.
  Ranking ranking;
  /// Each segment's own network: the edges that most orders choose, scored by the share that do.
  std::vector<Ranking> segments;
  bool logarithmic = false;     ///< Whether the data called for logarithms.
  std::size_t unconverged = 0;  ///< Fits that ended at the solver's limit of iterations.
};

/// Throws Cancelled once `cancel` is set.
LassoResult rank_by_lasso(const TimeCourses& data, const LassoOptions& options);

}  // namespace boolfit
