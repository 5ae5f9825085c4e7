#pragma once

#include "boolfit/analysis/ensemble.hpp"

namespace boolfit {

/// Levels on the data's scale, by experiment, time point and position among the readouts.
using Curves = std::vector<std::vector<std::vector<float>>>;

/// Fits kinetics to one network, whose functions stay as they are, and runs the data's own experiments. Empty
/// if nothing is measured after time 0. Throws InputError past the limits of `simulate`, and Cancelled.
Curves fit_curves(const Problem& problem, const Family& networks, std::size_t row, const FitOptions& options);

}  // namespace boolfit
