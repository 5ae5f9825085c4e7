#pragma once

#include "analysis/sampler.hpp"
#include "boolfit/analysis/prediction.hpp"

namespace boolfit::kinetics {

/// The number of walks, and so the most folds.
inline constexpr std::size_t walks = 6;

/// The mean and the variance of what several models forecast.
struct Vote {
  float mean = 0, variance = 0;
};

/// By experiment, time point and position among the readouts.
using Votes = std::vector<std::vector<std::vector<Vote>>>;

/// Models that one data set leaves plausible.
struct Committee {
  Dataset data;
  Observations observations;
  std::vector<Draw> draws{};
  std::vector<double> weights{};  ///< Of the draws. They add up to 1.

  Votes vote(const Dataset& plan, const std::atomic<bool>* cancel) const;
};

/// A committee that has not seen some conditions, and those conditions.
struct Rehearsal {
  Committee committee;
  Dataset left_out;
};

struct Training {
  Committee committee;  ///< For all the data.
  std::vector<Rehearsal> rehearsals;
};

/// Several walks start from the ensemble's networks. Each first sees only part of the conditions, which lets
/// the walks differ and shows how they do on the rest, and then goes on with all of them.
Training train(const Problem& problem, const Ensemble& ensemble, const ForecastOptions& options);

/// A short walk for each fold, on the conditions that it keeps.
std::vector<Rehearsal> rehearse(const Problem& problem, const Ensemble& ensemble,
                                const std::vector<Fold>& folds, const ForecastOptions& options);

}  // namespace boolfit::kinetics
