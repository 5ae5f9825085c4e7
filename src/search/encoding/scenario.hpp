#pragma once

#include "search/instance/instance.hpp"

namespace boolfit::search {

/// What an outcome does with the value of a plateau: it fixes the other, has both, or fixes this one.
enum class Fate : std::uint8_t { leaves, wavers, stays };

/// A trace and the order of its changes, with nothing that the measurements do not need.
struct Scenario {
  /// A node's function gives it a new value. Under `permissive` the old value stays available for the rest of
  /// the step, and a node's second move returns it.
  struct Move {
    std::uint32_t step;
    Literal gives;
    bool joins = false;  ///< It is simultaneous with the move before.
  };

  /// The values that an outcome must fix, and the others that it must have, each after those that give it.
  struct Outcome {
    std::vector<Literal> staying, lasting;
  };

  State rest;                     ///< Under the start rule.
  std::vector<State> starts;      ///< By experiment.
  std::vector<Outcome> outcomes;  ///< By experiment, under the end rule.
  std::vector<Fate> fates;        ///< By plateau.
  std::vector<Move> moves;
  std::vector<NodeTerm> terms;  ///< Those that fire.
};

/// Keeps the moves of the nodes that are marked.
void keep_moves(std::vector<Scenario::Move>& moves, std::span<const char> nodes);

/// Keeps only the masks that contain no other, which are those that ask the most.
void add_least(std::vector<Mask>& masks, Mask mask);

/// What a scenario asks of one node's function.
struct Demand {
  bool met_by(std::span<const Mask> function) const;
  bool allows(Mask term) const;

  Node node = 0;
  std::vector<Mask> firings;   ///< Some term lies within each of these.
  std::vector<Mask> silences;  ///< Every term meets each of these.
  bool moves = false;          ///< Otherwise a node without a function meets it too.
};

/// The demands on the nodes that move or rest. Any network that meets them follows the scenario, unless it
/// uses a regulator with both signs under `permissive` or the end rule, or the semantics is `synchronous`.
std::vector<Demand> demands(const Instance& instance, const Scenario& scenario);

/// Its endings are not yet outcomes: how the nodes that the scenario leaves alone settle depends on the
/// network.
Witness witness(const Instance& instance, const Scenario& scenario);
void settle(Witness& witness, const Network& network, const Instance& instance);

/// What the data pay.
Weight weight_of(const Instance& instance, const Trace& trace, std::span<const Fate> fates);

}  // namespace boolfit::search
