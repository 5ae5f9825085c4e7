#pragma once

#include "boolfit/analysis/prediction.hpp"
#include "boolfit/analysis/random.hpp"
#include "boolfit/search/identify.hpp"

namespace boolfit {

struct AssessOptions {
  /// For each search. Its `effort` and `limit` are set here, and its threads and shard apply to the whole.
  IdentifyOptions search;
  std::size_t shuffles = 49, folds = 5, resamples = 40;
  /// Told how many of how many fits are done, by one thread at a time.
  std::function<void(std::size_t, std::size_t)> progress{};
};

/// How far a problem's networks can be trusted. It is made of counts, so those of shards add up.
struct Assessment {
  /// The least score that a search of fixed effort finds, on the data and on each shuffled copy.
  Weight score = 0;
  std::vector<Weight> shuffled;
  /// Of forecasts for conditions that neither the search nor the kinetic fit has seen.
  Score cross_validation;
  std::size_t resamples = 0;
  /// For each edge of the PKN, as a term of one literal, the resamples whose fitted network needs it.
  std::map<TargetTerm, std::size_t> edges;

  void add(const Assessment& part);
  /// The chance that shuffled data score as well as these. Empty without shuffles.
  std::optional<double> p_value() const;
  double support(std::size_t uses) const {
    return resamples ? static_cast<double>(uses) / static_cast<double>(resamples) : 0;
  }
};

/// The answer does not depend on the threads, nor on how it is split into shards. Throws Cancelled, and
/// InputError if nothing was measured after time 0 or no network is found.
Assessment assess(const Problem& problem, const AssessOptions& options);

/// Each readout's series are dealt out anew among the experiments that measure it and do not clamp it.
Dataset shuffle_series(const Dataset& data, Random& random);

}  // namespace boolfit
