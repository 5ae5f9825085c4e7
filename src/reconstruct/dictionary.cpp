#include "reconstruct/dictionary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "boolfit/model/error.hpp"

namespace boolfit::reconstruct {
namespace {

/// Of a first-order lag, in median steps.
constexpr std::array<double, Dictionary::delays> time_constants{0, 0.7, 1.5, 3, 6};

struct HillCurve {
  double half_effect;  ///< As a share of the greatest level.
  int exponent;        ///< 2 or 4.

  double operator()(double level) const {
    double power = level * level / (half_effect * half_effect);
    if (exponent == 4) power *= power;
    return power / (1 + power);
  }
};

/// These follow the straight line, which is curve 0.
constexpr std::array<HillCurve, Dictionary::curves - 1> hill_curves{
    {{0.1, 2}, {0.25, 2}, {0.5, 2}, {0.4, 4}, {0.7, 4}}};

/// The lagged level during each step, which starts each series at rest. `lead` is the weight of a step's end.
std::vector<double> lagged(const std::vector<double>& levels, const std::vector<Step>& steps,
                           double time_constant, double lead) {
  std::vector<double> acting;
  acting.reserve(steps.size());
  double state = 0;
  for (const Step& step : steps) {
    const double before = step.number == 0 ? levels[step.end - 1] : state;
    const double kept = time_constant > 0 ? std::exp(-step.length / time_constant) : 0;
    state = std::lerp(levels[step.end], before, kept);
    acting.push_back(std::lerp(before, state, lead));
  }
  if (const double greatest = std::ranges::max(acting); greatest > 0)
    for (double& level : acting) level /= greatest;
  return acting;
}

}  // namespace

Dictionary::Dictionary(const TimeCourses& data, const Samples& samples, const std::atomic<bool>* cancel)
    : variables_(data.variables.size()),
      perturbations_(data.perturbed_steps ? data.series.size() : 0),
      length_(round_up(samples.steps.size(), lanes)),
      columns_(factors() / 2 * length_) {
  float* next = columns_.data();
  for (std::size_t variable = 0; variable < variables_; ++variable) {
    throw_if_cancelled(cancel);
    for (const double time_constant : time_constants) {
      // A step's end helps to time a cause, but it also carries effects, which an input cannot have.
      const double lead = data.variables[variable].is_input ? 0.5 : time_constant > 0 ? 0.3 : 0;
      const std::vector<double> acting = lagged(samples.values[variable], samples.steps, time_constant, lead);
      std::ranges::copy(acting, next);
      next += length_;
      for (const HillCurve& hill : hill_curves) {
        std::ranges::transform(acting, next, hill);
        next += length_;
      }
    }
  }
  for (std::size_t i = 0; i < samples.steps.size(); ++i)
    if (const Step& step = samples.steps[i]; step.number < data.perturbed_steps)
      next[step.series * length_ + i] = 1;
}

}  // namespace boolfit::reconstruct
