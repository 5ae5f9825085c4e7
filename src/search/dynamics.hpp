#pragma once

#include "boolfit/dynamics/reachability.hpp"
#include "search/rests.hpp"

namespace boolfit::search {

/// A search whose solutions are networks with a trace that they really follow under the chosen semantics.
class Dynamics : public Rests {
 public:
  using Rests::Rests;

  /// solve(), with the reachability checks that settle what events leave open. A check that runs past its
  /// limits rules the solution out and counts as `undecided`, after which no refutation is a proof.
  Outcome search(Lits assumptions, unsigned doubts, std::uint64_t deadline = unlimited);
  /// Of the solution in hand.
  Scenario scenario();

 private:
  class Tracer;

  // checks.cpp
  std::vector<Node> neighbourhood(std::vector<Node> nodes, bool upstream_only) const;
  Journey journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last) const;
  Journey whole_journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last);
  Journey smaller_refutation(Journey whole, std::uint32_t first, std::uint64_t most_states);
  Reachability check(const Journey& journey, std::uint64_t most_states);
  void rule_out(const Journey& journey, std::uint32_t first);
  bool refute_deep_events(std::span<const std::uint32_t> deep);
  bool refute_synchronous();
  std::vector<Scenario::Move> synchronous_moves();

  // tracing.cpp
  std::vector<State> starts() const;

  LargeVector<std::uint32_t> marks_;  // By literal.
};

}  // namespace boolfit::search
