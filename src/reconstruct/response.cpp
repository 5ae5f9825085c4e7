#include "reconstruct/response.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace boolfit::reconstruct {
namespace {

/// Added to a level before taking its logarithm.
constexpr double background = 0.03;
/// The error that any model is allowed, as a share of a typical step's change.
constexpr double model_error = 0.1;

/// The variance is proportional to (level + offset)^power: constant, as for counts, or multiplicative.
struct NoiseLaw {
  int power;
  double offset;

  double operator()(double level) const {
    return power == 0 ? 1 : (level + offset) * (power == 2 ? level + offset : 1);
  }
};

constexpr std::array<NoiseLaw, 9> noise_laws{
    {{0, 0}, {1, 0.01}, {1, 0.03}, {1, 0.1}, {1, 0.3}, {2, 0.01}, {2, 0.03}, {2, 0.1}, {2, 0.3}}};

/// The hidden states at a series' start are unknown, and a wrong guess there invites false causes. So a long
/// series spends its first steps on letting them settle; a short one cannot afford to.
std::vector<std::size_t> telling_steps(const TimeCourses& data, const Samples& samples, std::size_t target) {
  std::vector<std::size_t> shown, settled;
  for (std::size_t i = 0; i < samples.steps.size(); ++i) {
    const Step& step = samples.steps[i];
    if (!samples.shows(target, step)) continue;
    shown.push_back(i);
    if (step.number >= std::min<std::size_t>(data.series[step.series].times.size() / 30, 6))
      settled.push_back(i);
  }
  return settled.size() < min_steps || data.perturbed_steps ? shown : settled;
}

}  // namespace

Response::Response(const TimeCourses& data, const Samples& samples, std::size_t target, bool logarithmic,
                   std::size_t length)
    : steps_(&samples.steps),
      logarithmic_(logarithmic),
      starts_(length),
      ends_(length),
      weights_(length),
      values_(length),
      own_levels_(length) {
  const auto scaled = [&](std::size_t sample) {
    const double level = samples.values[target][sample];
    return logarithmic ? std::log1p(level / background) / std::log1p(1 / background) : level;
  };
  for (const std::size_t i : telling_steps(data, samples, target)) {
    const Step& step = samples.steps[i];
    const double start = scaled(step.end - 1), change = scaled(step.end) - start;
    starts_[i] = start;
    ends_[i] = start + change / step.reach;
    weights_[i] = step.reach;
    ++observations_;
    mean_ += (start - mean_) / observations_;
    noise_variance_ += (change * change / 2 - noise_variance_) / observations_;
  }
  apply_weights();
}

void Response::apply_weights() {
  least_misfit_ = 1e-9;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    values_[i] = weights_[i] * (ends_[i] - mean_);
    own_levels_[i] = weights_[i] * (starts_[i] - mean_);
    least_misfit_ += std::pow(model_error * (values_[i] - own_levels_[i]), 2);
  }
  noise_variance_ = std::max(noise_variance_, least_misfit_ / observations_);
}

void Response::learn_noise(std::span<const float> residual) {
  struct Error {
    std::size_t step;
    double square, level;
  };
  std::vector<Error> errors;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (weights_[i] == 0) continue;
    const double reach = (*steps_)[i].reach, error = reach * residual[i] / weights_[i];
    const double predicted_change = reach * (ends_[i] - starts_[i]) - error;
    errors.push_back({i, error * error, std::max(starts_[i] + predicted_change / 2, 0.0)});
  }
  noise_variance_ = std::numeric_limits<double>::infinity();
  for (const NoiseLaw& law : noise_laws) {
    // Scaled to a geometric mean of 1, the likeliest law is that with the least weighted squares.
    double logarithms = 0, squares = 0;
    for (const Error& error : errors) {
      logarithms += std::log(law(error.level));
      squares += error.square / law(error.level);
    }
    const double typical = std::exp(logarithms / observations_), variance = typical * squares / observations_;
    if (variance >= noise_variance_) continue;
    noise_variance_ = variance;
    multiplicative_ = law.power == 2 && law.offset <= 0.1;
    for (const Error& error : errors)
      weights_[error.step] = (*steps_)[error.step].reach * std::sqrt(typical / law(error.level));
  }
  apply_weights();
}

}  // namespace boolfit::reconstruct
