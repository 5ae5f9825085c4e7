#pragma once

#include <array>

#include "boolfit/analysis/ensemble.hpp"

namespace boolfit {

struct ForecastOptions : FitOptions {
  /// Scales the work of the kinetic fit. That is counted, not timed, so a forecast repeats on any threads.
  double effort = 1;
  /// Told how many of how many parts are done, by one thread at a time.
  std::function<void(std::size_t, std::size_t)> progress{};
};

/// What a measurement is expected to give, on the data's scale.
struct Estimate {
  float mean = 0, sd = 0;
  float low = 0, high = 0;  ///< Meant to hold 90% of measurements.

  friend bool operator==(const Estimate&, const Estimate&) = default;
};

/// By experiment, time point and position among the readouts.
using Forecast = std::vector<std::vector<std::vector<Estimate>>>;

struct Prediction {
  Forecast values;
  std::size_t models = 0;  ///< The networks with fitted kinetics that were averaged.
  /// The share of the forecast that builds on them. The remainder is regression on the data alone.
  double trust = 1;
  /// False if the data have under three conditions. Trust and intervals are then untested.
  bool cross_validated = false;
};

/// Fits kinetics to the problem's data, for the ensemble's networks and for others near them, and forecasts
/// each experiment of `plan`. It uses what is measured at an experiment's first point, and nothing later.
/// Throws InputError if the data have nothing after time 0, or past the limits of `simulate`.
Prediction forecast(const Problem& problem, const Ensemble& ensemble, const Dataset& plan,
                    const ForecastOptions& options);

/// Errors over the same measurements: those after time 0 of unclamped nodes that were measured at time 0.
struct Score {
  enum Method : std::uint8_t {
    forecast,
    unchanged,          ///< Every readout stays as measured at time 0.
    mean_course,        ///< The mean of the training experiments.
    ridge,              ///< Ridge regression of the value on the treatments.
    ridge_half_change,  ///< That of the value less half of the one at time 0.
    ridge_change,       ///< That of the change from time 0.
    unchanged_boolean,  ///< It stays at the 0 or 1 that time 0 reads as.
    least_boolean,      ///< The binarised data, which no trace beats.
    best_trace,         ///< The trace given, if any.
  };
  /// The forecasts that know no network.
  static constexpr std::array baselines{unchanged, mean_course, ridge, ridge_half_change, ridge_change};

  std::size_t measurements = 0;
  std::size_t covered = 0;  ///< By the forecast's intervals.
  std::array<double, best_trace + 1> squares{};

  void add(const Score& other);
  double rmse(Method method) const;
  Method best_baseline() const;
  double coverage() const { return static_cast<double>(covered) / static_cast<double>(measurements); }
};

/// `forecast` and `trace` are of `test`. The baselines learn from `training`.
Score score(const Dataset& training, const Dataset& test, const Forecast& forecast, const Trace* trace,
            int factor);

/// In how many networks a readout can leave its starting value.
enum class Change { clamped, none, some, every, undecided };

/// Exact under `options.semantics`, from the ensemble's starts, or as measured at an experiment's first
/// point. By experiment, then by position among the readouts.
std::vector<std::vector<Change>> possible_changes(const Ensemble& ensemble, const Dataset& plan,
                                                  const FitOptions& options);

}  // namespace boolfit
