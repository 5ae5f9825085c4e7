#pragma once

#include "search/context.hpp"
#include "search/optimise/heuristics.hpp"

namespace boolfit::search {

/// What to minimise, and which solutions to keep.
struct Minimisation {
  Objective Subtree::* objective;
  Weight tolerance = 0;
  std::optional<Weight> forced{};  ///< Takes the place of the least cost.
  /// Called by one thread at a time.
  std::function<void(Weight bound)> on_bound{};
  /// If the least cost is above this, the forest is left empty.
  Weight ceiling = std::numeric_limits<Weight>::max();
  const Network* known_solution = nullptr;  ///< For a forest of one subtree; see KnownSolution.
  Heuristics* heuristics = nullptr;         ///< For the score.
};

struct Optimum {
  Weight bound = 0;
  bool finished = false;
};

/// Branch and bound. If it finishes, the forest is left with exactly the solutions within the tolerance.
Optimum optimise(Forest& forest, const Minimisation& task, Incumbent& incumbent, Context& context);

}  // namespace boolfit::search
