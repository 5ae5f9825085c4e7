#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "boolfit/model/network.hpp"
#include "boolfit/model/semantics.hpp"

namespace boolfit {

/// A question about part of a network: can it pass through the given partial states in turn?
///
/// A regulator outside the part may have any value at any time, so what the part cannot do, the whole cannot.
struct Journey {
  struct Member {
    Node node;
    Function function;
  };
  struct Leg {
    std::vector<Literal> target;
    std::vector<Node> switching;  ///< Members that may switch at will on the way.
  };

  /// The values that an outcome must fix, and those that it must have.
  struct Outcome {
    std::vector<Literal> staying, lasting;
  };

  std::vector<Member> members;
  std::vector<Literal> start;  ///< Members left out may start at either value.
  std::vector<Leg> legs;
  /// If set, the last leg must end in an outcome, and the members must include all their regulators.
  std::optional<Outcome> outcome{};
};

struct ReachabilityLimits {
  std::uint64_t states = 20'000'000, bytes = std::uint64_t{1} << 30;
  const std::atomic<bool>* cancel = nullptr;
};

struct Reachability {
  enum class Verdict { reachable, unreachable, undecided };

  Verdict verdict = Verdict::undecided;
  std::uint64_t states = 0;
  std::size_t legs_made = 0;
  /// If reachable: for each leg the updates of a path, each as the nodes that change.
  std::vector<std::vector<std::vector<Node>>> updates;
};

/// Breadth-first search over packed states. `semantics` is any but `permissive`.
Reachability reach(const Journey& journey, Semantics semantics, const ReachabilityLimits& limits);

/// Drops from an impossible journey the members and values that it is impossible without.
Journey narrow(Journey journey, Semantics semantics, const ReachabilityLimits& limits);

}  // namespace boolfit
