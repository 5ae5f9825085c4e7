#pragma once

#include <functional>

#include "boolfit/search/fit.hpp"

namespace boolfit {

/// Which interventions make a goal hold for good: in every state of every attractor that the network can
/// reach. An intervention holds one node at one value from the start.
struct ControlQuestion {
  std::vector<Literal> goal;
  /// Nodes that must end as they do under the condition alone.
  std::vector<Node> kept;
  std::vector<Literal> condition;   ///< Clamps. An intervention overrides them.
  std::vector<Literal> candidates;  ///< The interventions at hand.
  std::size_t max_size = 3;
};

struct ControlSet {
  std::vector<Literal> interventions;  ///< Sorted.
  std::size_t networks = 0;            ///< In which it is proved to work.
  std::size_t undecided = 0;           ///< In which it is proved neither to work nor to fail.
};

struct Controls {
  /// The sets that work in more networks than any part of them does: the surest first, then the smallest.
  std::vector<ControlSet> sets;
  std::size_t tried = 0;  ///< Sets, less those of which a part works in every network.
  /// The sets that are undecided in some network. Unless it is 0, the list may lack sets, or hold some that
  /// are not minimal.
  std::size_t undecided = 0;
};

inline constexpr std::size_t max_control_sets = 20'000'000, max_control_size = 8;

/// Each network runs from its own of `starts`. `progress` is told the size in hand, and how many of how many
/// sets are done. Throws InputError past `max_control_sets`, and Cancelled.
Controls find_controls(const Family& networks, const std::vector<State>& starts,
                       const ControlQuestion& question, const FitOptions& options,
                       const std::function<void(std::size_t, std::size_t, std::size_t)>& progress = {});

}  // namespace boolfit
