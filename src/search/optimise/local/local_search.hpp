#pragma once

#include "search/optimise/incumbent.hpp"
#include "search/optimise/local/annealer.hpp"

namespace boolfit::search {

/// Whether networks can be found by simulation: it knows no constraint but control nodes, and has its limits
/// of memory.
bool can_simulate(const Problem& problem, const Space& space);

/// Improves the incumbent by cycles of annealing. Each starts from a suggested network, from the incumbent or
/// from nothing, and they grow longer as they fail.
class LocalSearch {
 public:
  /// The instance's timeline must let every measurement be contradicted.
  LocalSearch(const Instance& instance, const Schedule& schedule, Incumbent& incumbent, std::uint64_t seed);

  /// Goes on for about so many ticks, or until it is cancelled. Returns the ticks used.
  std::uint64_t run(std::uint64_t ticks);
  /// Has a new cycle start from this network. Its witness may hold nothing but a starting state, as `rest`.
  void suggest(Solution solution);
  /// Offers the network in hand, if it is better. That happens by itself at the end of each cycle.
  void offer();
  /// Those that have begun.
  std::uint64_t cycles() const { return cycles_; }
  std::uint64_t edits() const { return annealer_.edits(); }

 private:
  void begin_cycle();
  void load(Solution solution);

  const Instance& instance_;
  Incumbent& incumbent_;
  Simulator simulator_;
  Annealer annealer_;
  std::optional<Solution> suggestion_;
  std::uint64_t cycles_ = 0, cycle_progress_ = 0, round_edits_ = 0, shortest_round_ = 0;
  std::size_t constructed_ = 0;
  double heat_ = 0;  // The cycle's first temperature.
  bool constructing_ = false;
};

}  // namespace boolfit::search
