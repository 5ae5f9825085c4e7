#pragma once

#include "search/layout.hpp"

namespace boolfit::search {

/// A trace and the order of its changes, with nothing that the measurements do not need.
struct Scenario {
  /// A node's function gives it a new value. Under `permissive` the old value stays available for the rest of
  /// the step, and a node's second move returns it.
  struct Move {
    std::uint32_t step;
    Literal gives;
    bool joins = false;  ///< It is simultaneous with the move before.
  };

  std::vector<State> starts;  ///< By experiment.
  std::vector<Move> moves;
  std::vector<NodeTerm> terms;  ///< Those that fire.
};

/// Keeps only the masks that contain no other, which are those that ask the most.
void add_least(std::vector<Mask>& masks, Mask mask);

/// What a scenario asks of one node's function.
struct Demand {
  /// Whether a function, which must not be empty, meets the demand.
  bool met_by(std::span<const Mask> function) const;
  bool allows(Mask term) const;

  Node node = 0;
  std::vector<Mask> firings;   ///< Some term lies within each of these.
  std::vector<Mask> silences;  ///< Every term meets each of these.
};

/// The demands on the nodes that move. Any network that meets them follows the scenario, unless it uses a
/// regulator with both signs under `permissive`, or the semantics is `synchronous`.
std::vector<Demand> demands(const Setting& setting, const Scenario& scenario);

Witness witness(const Setting& setting, const Scenario& scenario);

}  // namespace boolfit::search
