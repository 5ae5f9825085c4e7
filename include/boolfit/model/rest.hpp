#pragma once

#include <string>

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// As `--rest` spells it.
const char* rest_name(Rest rest);
/// Throws InputError for an unknown name.
Rest parse_rest(const std::string& name);

/// By time point and position among its measurements, whether each one rests: it belongs to its readout's
/// last run of equal readings after time 0, and that run is all of them or lasts half the experiment.
/// A measurement of a clamped node never rests.
std::vector<std::vector<bool>> resting_measurements(const Experiment& experiment, int factor);

/// What a resting measurement pays if its readout keeps changing, which stands for a level in between.
inline Weight open_payment(Weight payment, int factor) { return std::max<Weight>(payment - factor / 4, 0); }

/// The values that the resting state is given: stimuli are off, and a control node has the value that most of
/// its readings at time 0 have. Sorted.
std::vector<Literal> resting_inputs(const Problem& problem, int factor);

/// The standard deviation of the measurement noise, estimated from values that should be equal.
double noise_level(const Dataset& data);

struct RestChoice {
  Rest rest = Rest::both;
  std::string reason;  ///< For people: what in the data speaks against a rule. Empty for `both`.
};

/// The default rules: `both`, unless the data plainly deny the start rule; `none` without experiments.
RestChoice choose_rest(const Problem& problem);

/// The default price of one literal: 0 without a rest rule, and otherwise at least 1, rising with the noise.
Weight default_size_price(const Problem& problem, int factor);

}  // namespace boolfit
