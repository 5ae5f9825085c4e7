#pragma once

#include "boolfit/analysis/prediction.hpp"

namespace boolfit {

/// How experiments divide networks into groups that predict the same for every readout.
struct Split {
  std::size_t groups = 1;
  double bits = 0;  ///< The entropy of the groups' sizes.
};

struct Proposal {
  std::size_t condition = 0;  ///< Its position in the plan.
  Split split;
  /// The expected share of networks that can still reproduce the outcome, if each is as likely to be true.
  double left = 1;
  /// The share of the disagreement among plausible networks, over all conditions, that is expected to remain.
  double doubt = 1;
  std::vector<Node> readouts;  ///< Those on which the networks or their rivals disagree there.
};

struct Design {
  Split finest;                     ///< By all conditions together.
  std::vector<std::size_t> groups;  ///< Of each network in that split, numbered from the largest.
  std::vector<Proposal>
      ranking;  ///< Every condition by itself, by least doubt, then least left, then most bits.
  /// Chosen greedily, in the same way; `split`, `left` and `doubt` count the conditions before it too.
  std::vector<Proposal> set;
};

/// The most groups of networks times conditions.
inline constexpr std::size_t max_design_cells = 200'000'000;

/// Networks near the ensemble's that fitted kinetics leave plausible, on the data or on most of its
/// conditions. Empty if nothing was measured after time 0.
Ensemble plausible_rivals(const Problem& problem, const Ensemble& ensemble, const ForecastOptions& options);

/// A network's prediction for a readout is whether it may change, and whether it must end on, must end off or
/// may end either way. `rivals` may be empty. Throws InputError past `max_design_cells`.
Design design(const Ensemble& ensemble, const Ensemble& rivals, const Dataset& plan, std::size_t set_size,
              const FitOptions& options);

}  // namespace boolfit
