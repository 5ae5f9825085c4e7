#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "reconstruct/kernels.hpp"
#include "reconstruct/samples.hpp"

namespace boolfit::reconstruct {

/// One way in which a source may act: a column of the dictionary, times 2, plus 1 for its complement.
using Factor = std::uint32_t;

/// How each source may act over each step, as a number in [0, 1]. A variable acts after a delay, which stands
/// for hidden states such as its protein, through a response curve. The sources after the variables are the
/// unknown perturbations, one for each series, with one column each.
class Dictionary {
 public:
  static constexpr std::size_t delays = 5, curves = 6;
  static constexpr std::size_t factors_per_variable = 2 * delays * curves;

  /// `samples` holds relative levels.
  Dictionary(const TimeCourses& data, const Samples& samples, const std::atomic<bool>* cancel = nullptr);

  std::size_t variables() const { return variables_; }
  std::size_t sources() const { return variables_ + perturbations_; }
  std::size_t factors() const { return first_factor(sources()); }
  /// A source's factors go by delay, then by curve.
  Factor first_factor(std::size_t source) const {
    return 2 * source + std::min(source, variables_) * (factors_per_variable - 2);
  }
  /// The number of steps, padded for the kernels.
  std::size_t length() const { return length_; }

  const float* column(Factor factor) const { return &columns_[factor / 2 * length_]; }
  std::size_t source(Factor factor) const {
    const std::size_t regular = variables_ * factors_per_variable;
    return factor < regular ? factor / factors_per_variable : variables_ + (factor - regular) / 2;
  }
  static bool is_complement(Factor factor) { return factor % 2; }
  /// Delay 0 is the level at the step's start, and the only one that does not look at its end.
  static std::size_t delay(Factor factor) { return factor / (2 * curves) % delays; }
  static std::size_t curve(Factor factor) { return factor / 2 % curves; }

 private:
  std::size_t variables_, perturbations_, length_;
  Floats columns_;
};

}  // namespace boolfit::reconstruct
