#pragma once

#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit {

struct AveragingOptions {
  std::uint64_t seed = 0;
  double effort = 1;     ///< Multiplies the length of the chains.
  unsigned threads = 0;  ///< 0: all cores.
  ShareDone progress;
};

/// Scores each edge by its share among sampled kinetic models of its target, and selects those of one half
/// or more. The result does not depend on the number of threads.
Ranking rank_by_averaging(const TimeCourses& data, const AveragingOptions& options);

}  // namespace boolfit
