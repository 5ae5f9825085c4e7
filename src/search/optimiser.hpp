#pragma once

#include "search/crew.hpp"
#include "search/subtree.hpp"

namespace boolfit::search {

/// Disjoint subtrees that together hold every solution still of interest.
using Forest = std::vector<std::unique_ptr<Subtree>>;

struct Goal {
  Objective Subtree::*objective;
  Weight tolerance = 0;
  std::optional<Weight> forced;  ///< Takes the place of the least sum.
  /// Told of each better solution while it is in hand, by one thread at a time.
  std::function<void(Subtree&, Weight)> on_improvement;
  std::function<void(Weight bound)> on_bound;
  /// If the least sum is above this, the forest is left empty.
  Weight ceiling = std::numeric_limits<Weight>::max();
};

struct Optimum {
  std::optional<Weight> best;
  Weight bound = 0;
  bool finished = false;
};

/// Branch and bound. If it finishes, the forest is left with exactly the solutions within the tolerance.
Optimum optimise(Forest& forest, const Goal& goal, Crew& crew);

/// Looks for a minimal solution made of some of these terms, and returns the subtree that has it in hand.
/// Returns null if there is none, or the proof is hard.
Subtree* least_within(Forest& forest, std::vector<NodeTerm> terms, std::uint64_t effort, Crew& crew);

}  // namespace boolfit::search
