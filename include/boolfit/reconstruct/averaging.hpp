#pragma once

#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit {

struct AveragingOptions : RankingControl {
  std::uint64_t seed = 0;
  double effort = 1;  ///< Multiplies the length of the chains.
};

/// Scores each edge by its share among sampled kinetic models of its target, and selects those of one half
/// or more. The result does not depend on the number of threads. Once `cancel` is set it returns the scores
/// so far, or throws Cancelled if some target has none.
Ranking rank_by_averaging(const TimeCourses& data, const AveragingOptions& options);

}  // namespace boolfit
