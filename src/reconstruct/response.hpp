#pragma once

#include <span>

#include "reconstruct/samples.hpp"

namespace boolfit::reconstruct {

/// What a target's model has to explain, on the plain or the logarithmic scale, with what has been learned
/// about its noise. All columns are weighted, so that the noise has one variance.
class Response {
 public:
  /// `samples` holds relative levels. Columns are padded to `length`.
  Response(const TimeCourses& data, const Samples& samples, std::size_t target, bool logarithmic,
           std::size_t length);

  /// The level at each step's end, centred.
  std::span<const float> values() const { return values_; }
  /// The level at each step's start, centred.
  const float* own_levels() const { return own_levels_.data(); }
  /// Zero for a step that does not show the target's response.
  const float* weights() const { return weights_.data(); }
  double observations() const { return observations_; }
  double noise_variance() const { return noise_variance_; }
  /// No model is right in detail, so a closer fit than this earns nothing. Otherwise, on data without noise,
  /// every source would be taken to mend the model's faults.
  double least_misfit() const { return least_misfit_; }
  /// Whether the noise was last found to be about proportional to the level.
  bool has_multiplicative_noise() const { return multiplicative_; }
  bool is_logarithmic() const { return logarithmic_; }

  /// Finds how the noise grows with the level, from the weighted residual of a fit, and weights anew.
  void learn_noise(std::span<const float> residual);

 private:
  void apply_weights();

  const std::vector<Step>* steps_;
  bool logarithmic_, multiplicative_ = false;
  std::vector<float> starts_, ends_, weights_, values_, own_levels_;
  double observations_ = 0, mean_ = 0, noise_variance_ = 0, least_misfit_ = 0;
};

}  // namespace boolfit::reconstruct
