#pragma once

#include "boolfit/reconstruct/prior.hpp"
#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit {

struct AveragingOptions : RankingControl {
  std::uint64_t seed = 0;
  double effort = 1;  ///< Multiplies the number of models that are weighed.
  EdgePrior prior{};
  /// If set, it is told how far the prior was trusted.
  PriorTrust* trust = nullptr;
};

/// Scores each edge by its share among kinetic models of its target, and selects those of one half or more.
/// The models are of whole courses where `is_screen`, and otherwise of single steps. A screen with little
/// noise gets both kinds, and what either finds is selected. The result depends neither on the number of
/// threads nor on the order of the variables. Once `cancel` is set it returns the scores so far, or throws
/// Cancelled if some target has none.
Ranking rank_by_averaging(const TimeCourses& data, const AveragingOptions& options);

}  // namespace boolfit
