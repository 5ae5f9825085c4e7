#pragma once

#include "boolfit/analysis/ensemble.hpp"

namespace boolfit {

struct ForecastOptions : FitOptions {
  std::size_t runs = 1000;  ///< For each condition, spread evenly over the networks.
};

/// The share of runs in which a readout is on: by experiment, time point and position among the readouts.
using Forecast = std::vector<std::vector<std::vector<double>>>;

/// Asynchronous runs under each experiment of `plan`, with `rate` updates of each node per unit of time. A
/// node that is measured at an experiment's first point starts as measured; no later measurement is used.
/// Throws InputError past the limits of `simulate`.
Forecast forecast(const Ensemble& ensemble, const Dataset& plan, double rate, const ForecastOptions& options);

/// The rate whose forecast of `data` has the least squared error, among 57 that give from 1/64 to 256 updates
/// of each node in the longest experiment. Empty if nothing was measured after time 0.
std::optional<double> fit_rate(const Ensemble& ensemble, const Dataset& data, const ForecastOptions& options);

/// RMSEs over the same measurements: those after time 0 of unclamped nodes that were measured at time 0.
struct Score {
  std::size_t measurements = 0;
  double forecast = 0;
  double unchanged = 0;          ///< Every readout stays as measured at time 0.
  double unchanged_boolean = 0;  ///< It stays at the 0 or 1 that this reads as.
  double least_boolean = 0;      ///< The binarised data, which no trace beats.
  std::optional<double> trace;
};

Score score(const Dataset& data, const Forecast& forecast, const Trace* trace, int factor);

/// In how many networks a readout can leave its starting value.
enum class Change { clamped, none, some, every, undecided };

/// Exact under `options.semantics`, from the starts that `forecast` uses. By experiment, then by position
/// among the readouts.
std::vector<std::vector<Change>> possible_changes(const Ensemble& ensemble, const Dataset& plan,
                                                  const FitOptions& options);

}  // namespace boolfit
