#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// The nodes that change at once in one update.
using Update = std::vector<Node>;

/// Where an experiment ends up after its last time point.
struct Ending {
  std::vector<Update> updates;  ///< From the last time point to `state`.
  State state;
  State open;  ///< The nodes that keep changing: the outcome is the smallest trap space around `state`.
};

/// The evidence that a network reaches a weight.
struct Witness {
  Trace trace;
  /// By experiment and step, the updates that lead from one time point to the next. Under `permissive` they
  /// are the nodes in the order in which they open, one an update.
  std::vector<std::vector<std::vector<Update>>> updates;
  State rest{};                   ///< The resting state, under the start rule.
  std::vector<Ending> endings{};  ///< By experiment, under the end rule.
};

/// A step from `point` to the next that a network cannot make at its permissive weight. From an experiment's
/// last point, the step is to its outcome.
struct Obstacle {
  std::size_t experiment = 0, point = 0;
};

}  // namespace boolfit
