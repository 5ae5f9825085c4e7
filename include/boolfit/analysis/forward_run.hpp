#pragma once

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// What a network does when it is left to itself. A fit only asks that it can follow the data.
/// A series is one unclamped readout in one experiment, with a measurement after time 0.
struct ForwardRun {
  std::size_t series = 0;
  std::size_t matched = 0;  ///< It must end as the series' last measurement reads.
  std::size_t open = 0;     ///< It may end either way, as far as a quick test can tell.
  /// The series that leave their starting value, and those of them in which the network may do so too.
  std::size_t changes = 0, changes_made = 0;
  /// The treatments that make no difference to another node that is measured, in any experiment that has
  /// them.
  std::vector<Node> idle_stimuli, idle_inhibitors;
};

/// Runs every experiment from `rest`. Without that, a node starts as measured at time 0, or else where an
/// untreated run from all-off ends.
ForwardRun run_forward(const Problem& problem, const Network& network, const std::optional<State>& rest,
                       int factor);

}  // namespace boolfit
