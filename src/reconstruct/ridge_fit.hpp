#pragma once

#include <array>
#include <span>

#include "reconstruct/kernels.hpp"

namespace boolfit::reconstruct {

/// A Bayesian linear regression that can tell quickly what one more column would be worth. Each coefficient
/// has a normal prior, which enters as one more observation; the columns are kept orthonormal.
class RidgeFit {
 public:
  static constexpr std::size_t max_columns = 48;

  struct Gain {
    float log_evidence;  ///< The logarithm of the Bayes factor for the column.
    float coefficient;
  };

  /// `response` is padded with zeros to a multiple of `lanes`, as all columns are. `observations` counts the
  /// degrees of freedom of the noise, whose variance is integrated out. A sum of squared errors counts as no
  /// less than `least_misfit`.
  RidgeFit(std::span<const float> response, double observations, double least_misfit = 1e-9);

  std::size_t size() const { return size_; }
  /// Keeps the first `count` columns.
  void truncate(std::size_t count) { size_ = count; }
  /// `ridge` is the variance of the noise over that of the coefficient.
  void append(const float* column, float ridge);
  /// Brings `residual` and `gain` up to date with the columns.
  void solve();

  std::span<const float> residual() const { return {row(size_), response_.size()}; }
  Gain gain(const float* column, float squared_length, float ridge) const;
  /// Of two columns that lie end to end, each on its own.
  std::array<Gain, 2> gains(const float* columns, std::array<float, 2> squared_lengths, float ridge) const;

 private:
  const float* row(std::size_t index) const { return &rows_[index * stride_]; }
  /// `parts` has the column's products with the rows, `spacing` apart.
  Gain gain_from(const float* parts, std::size_t spacing, float squared_length, float ridge) const;
  float* load(const float* column);
  std::size_t used_length() const;

  std::span<const float> response_;
  float observations_, least_misfit_;
  std::size_t stride_, size_ = 0;
  Floats rows_;  // The columns, then the residual.
  float misfit_ = 0;
};

}  // namespace boolfit::reconstruct
