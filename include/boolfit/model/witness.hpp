#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// The nodes that change at once in one update.
using Update = std::vector<Node>;

/// The evidence that a network reaches a weight.
struct Witness {
  Trace trace;
  /// By experiment and step, the updates that lead from one time point to the next. Under `permissive` they
  /// are the nodes in the order in which they open, one an update.
  std::vector<std::vector<std::vector<Update>>> updates;
};

/// A step from `point` to the next that a network cannot make at its permissive weight.
struct Obstacle {
  std::size_t experiment = 0, point = 0;
};

}  // namespace boolfit
