#include <algorithm>
#include <bit>

#include "analysis/change_check.hpp"
#include "analysis/plate.hpp"
#include "boolfit/analysis/prediction.hpp"

namespace boolfit {
namespace {

/// What is known of one readout, in each well.
struct Evidence {
  Wells can = 0, cannot = 0;  ///< Proved of some network.
  Wells undecided = 0;

  Wells mixed() const { return can & cannot; }
};

/// A network, and by readout the wells in which the closure allows a change that no run has shown.
struct Doubt {
  std::size_t member;
  std::vector<Wells> wells;
};

/// Runs the network until each readout has changed in the wells where it is `wanted`, or runs stop helping.
void show_changes(const Network& network, const Plate& plate, const State& start,
                  const std::vector<Node>& readouts, std::vector<Wells>& wanted, Semantics semantics,
                  Random& random) {
  const auto still_wanted = [&] {
    int count = 0;
    for (const Wells wells : wanted) count += std::popcount(wells);
    return count;
  };
  int open = still_wanted();
  // An exact check costs about as much as a run, so runs go on while one in sixteen shows something.
  for (int attempts = 16; attempts && open; --attempts) {
    // Many changes need one signal to outrun another, so after the first run some nodes are held back.
    PlateRun run(network, plate, start);
    if (attempts < 16) run.hold_back(random);
    constexpr int patience = 4;
    for (int round = 1, last = patience; round <= last && open; ++round) {
      run.advance_to(2.0 * round, semantics, random);
      for (std::size_t r = 0; r < readouts.size(); ++r) wanted[r] &= ~run.changed(readouts[r]);
      const int before = std::exchange(open, still_wanted());
      if (open == before) continue;
      last = round + patience;
      attempts = 16;
    }
    if (semantics == Semantics::synchronous) break;
  }
}

void settle(const Doubt& doubt, const Ensemble& ensemble, const Plate& plate,
            const std::vector<Node>& readouts, std::vector<Evidence>& evidence, ChangeCheck& check) {
  const Network network = ensemble.networks.network(doubt.member);
  const Outlook outlook(network, plate, ensemble.starts[doubt.member]);
  const PlateState starts = plate.start(ensemble.starts[doubt.member]);
  for (std::size_t well = 0; well < plate.size(); ++well) {
    const Wells bit = Wells{1} << well;
    State start, movable;
    for (std::size_t r = 0; r < readouts.size(); ++r) {
      if (!(doubt.wells[r] & ~evidence[r].mixed() & bit)) continue;
      if (start.empty()) {
        start = state_in_well(starts, well);
        movable = state_in_well(outlook.may_change, well);
      }
      const std::optional<bool> can = check.can_change(network, start, movable, readouts[r]);
      (!can ? evidence[r].undecided : *can ? evidence[r].can : evidence[r].cannot) |= bit;
    }
  }
}

std::vector<Evidence> gather_evidence(const Ensemble& ensemble, const Plate& plate,
                                      const std::vector<Node>& readouts, const FitOptions& options,
                                      ChangeCheck& check) {
  std::vector<Evidence> evidence(readouts.size());
  std::vector<Doubt> doubts;
  std::vector<Wells> wanted(readouts.size()), allowed(readouts.size());
  // A path of single updates is a path under `general` and `permissive` too.
  const Semantics updates =
      options.semantics == Semantics::synchronous ? options.semantics : Semantics::asynchronous;
  Random random(options.seed);
  for (std::size_t member = 0; member < ensemble.networks.size(); ++member) {
    throw_if_cancelled(options);
    const Network network = ensemble.networks.network(member);
    const Outlook outlook(network, plate, ensemble.starts[member]);
    for (std::size_t r = 0; r < readouts.size(); ++r) {
      evidence[r].cannot |= ~outlook.may_change[readouts[r]];
      wanted[r] = allowed[r] = outlook.may_change[readouts[r]] & ~evidence[r].mixed();
    }
    show_changes(network, plate, ensemble.starts[member], readouts, wanted, updates, random);
    for (std::size_t r = 0; r < readouts.size(); ++r) evidence[r].can |= allowed[r] & ~wanted[r];
    if (std::ranges::any_of(wanted, std::identity())) doubts.push_back({member, wanted});
  }
  // Exact checks come last, when the cheap ones have made most of them needless.
  for (const Doubt& doubt : doubts) {
    settle(doubt, ensemble, plate, readouts, evidence, check);
    throw_if_cancelled(options);
  }
  return evidence;
}

Change verdict(const Evidence& evidence, Wells well) {
  if (evidence.mixed() & well) return Change::some;
  if (evidence.undecided & well) return Change::undecided;
  return evidence.can & well ? Change::every : Change::none;
}

}  // namespace

std::vector<std::vector<Change>> possible_changes(const Ensemble& ensemble, const Dataset& plan,
                                                  const FitOptions& options) {
  ChangeCheck check(options);
  std::vector<std::vector<Change>> changes;
  for (const Plate& plate : fill_plates(plan.experiments, ensemble.networks.node_count(), options.factor)) {
    const std::vector<Evidence> evidence = gather_evidence(ensemble, plate, plan.readouts, options, check);
    for (std::size_t well = 0; well < plate.size(); ++well) {
      const Experiment& condition = plan.experiments[changes.size()];
      std::vector<Change>& row = changes.emplace_back();
      for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
        row.push_back(condition.clamp(plan.readouts[r]) ? Change::clamped
                                                        : verdict(evidence[r], Wells{1} << well));
      }
    }
  }
  return changes;
}

}  // namespace boolfit
