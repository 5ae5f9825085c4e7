#pragma once

#include "boolfit/dynamics/reachability.hpp"
#include "search/encoding/encoder.hpp"
#include "search/encoding/scenario.hpp"

namespace boolfit::search {

/// Explicit reachability checks: of steps in which some node changes too often for events to settle it, and
/// of every model under the synchronous semantics. A refutation becomes a clause on the few nodes that it
/// needs.
class PathChecker : public Encoder {
 public:
  explicit PathChecker(Encoding& encoding);

  /// Solver::solve(), until a model passes the checks. A check that runs past its limits rules the model out
  /// and counts as `undecided`, after which no refutation is a proof.
  Status solve(cdcl::Theory& theory, Lits assumptions, unsigned groups, std::uint64_t deadline);
  /// Of the model in hand.
  std::vector<Scenario::Move> synchronous_moves();

 private:
  bool cancelled() const { return instance_.options.cancel && *instance_.options.cancel; }
  std::vector<Node> neighbourhood(std::vector<Node> nodes, bool upstream_only) const;
  Journey journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last) const;
  Journey whole_journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last);
  Journey smaller_refutation(Journey whole, std::uint32_t first, std::uint64_t most_states);
  Reachability check(const Journey& journey, std::uint64_t most_states);
  void rule_out(const Journey& journey, std::uint32_t first);
  bool refute_deep_events(std::span<const std::uint32_t> deep);
  bool refute_synchronous();
};

}  // namespace boolfit::search
