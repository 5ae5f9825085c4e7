#include <algorithm>
#include <map>

#include "analysis/plate.hpp"
#include "boolfit/analysis/prediction.hpp"

namespace boolfit {
namespace {

/// What is known of one readout, in each well.
struct Evidence {
  Wells can = 0, cannot = 0;  ///< Proved of some network.
  Wells undecided = 0;
  /// Networks, and the wells in which the closure allows a change that no run has shown.
  std::vector<std::pair<std::size_t, Wells>> doubts;

  Wells mixed() const { return can & cannot; }
};

/// Runs the network until each readout has changed in the wells where it is `wanted`, or runs stop helping.
void show_changes(const Network& network, const Plate& plate, const State& start,
                  const std::vector<Node>& readouts, std::vector<Wells>& wanted, Semantics semantics,
                  Random& random) {
  const auto any_wanted = [&] {
    return std::any_of(wanted.begin(), wanted.end(), [](Wells w) { return w != 0; });
  };
  constexpr int patience = 4;
  for (int attempts = semantics == Semantics::synchronous ? 1 : 16; attempts && any_wanted(); --attempts) {
    PlateRun run(network, plate, start);
    for (int round = 1, last = patience; round <= last && any_wanted(); ++round) {
      run.advance_to(2.0 * round, semantics, random);
      for (std::size_t r = 0; r < readouts.size(); ++r) {
        if (wanted[r] & run.changed(readouts[r])) last = round + patience;
        wanted[r] &= ~run.changed(readouts[r]);
      }
    }
  }
}

/// Reachability as a fit: the start is dear to contradict and the change is cheap, so the weight is 0 or 1.
void pose_change(Problem& question, const Experiment& condition, const State& start, Node readout) {
  TimePoint before{0, {}};
  for (Node node = 0; node < start.size(); ++node)
    before.measurements.push_back({node, start[node] ? 1.0 : 0.0});
  const TimePoint after{1, {{readout, start[readout] ? 0.49 : 0.5}}};
  question.data.experiments = {{condition.name, condition.clamps, {before, after}}};
}

void settle_doubts(Evidence& evidence, Problem& question, const Ensemble& ensemble, const Plate& plate,
                   const Experiment& condition, std::size_t well, Node readout, const FitOptions& options) {
  const Wells bit = Wells{1} << well;
  if (evidence.mixed() & bit) return;
  std::map<State, std::vector<std::size_t>> by_start;
  for (const auto& [member, wells] : evidence.doubts)
    if (wells & bit) by_start[ensemble.starts[member]].push_back(member);
  for (const auto& [start, members] : by_start) {
    pose_change(question, condition, state_in_well(plate.start(start), well), readout);
    for (std::size_t first = 0, batch = 64; first < members.size(); first += batch, batch *= 2) {
      const auto some = std::span(members).subspan(first, std::min(batch, members.size() - first));
      for (const Fit& answer : fit(question, ensemble.networks.select(some), options)) {
        const bool refuted = answer.weight.value_or(answer.bound) > 0;
        (refuted ? evidence.cannot : answer.weight ? evidence.can : evidence.undecided) |= bit;
      }
      if (evidence.mixed() & bit) return;
    }
  }
}

std::vector<Evidence> gather_evidence(const Ensemble& ensemble, const Plate& plate,
                                      const std::vector<Node>& readouts, const FitOptions& options) {
  std::vector<Evidence> evidence(readouts.size());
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
    for (std::size_t r = 0; r < readouts.size(); ++r) {
      evidence[r].can |= allowed[r] & ~wanted[r];
      if (wanted[r]) evidence[r].doubts.emplace_back(member, wanted[r]);
    }
  }
  return evidence;
}

Change verdict(const Evidence& evidence, Wells well) {
  if (evidence.mixed() & well) return Change::some;
  if (evidence.undecided & well) return Change::undecided;
  return evidence.can & well ? Change::every : Change::none;
}

}  // namespace

std::vector<std::vector<Change>> possible_changes(const Ensemble& ensemble, const Pkn& pkn,
                                                  const Dataset& plan, const FitOptions& options) {
  Problem question{pkn, {plan.stimuli, plan.inhibitors, {}, {}}, {}};
  for (Node node = 0; node < pkn.size(); ++node) question.data.readouts.push_back(node);
  FitOptions exact = options;
  exact.factor = FitOptions().factor;

  std::vector<std::vector<Change>> changes;
  for (const Plate& plate : fill_plates(plan.experiments, pkn.size(), options.factor)) {
    std::vector<Evidence> evidence = gather_evidence(ensemble, plate, plan.readouts, options);
    for (std::size_t well = 0; well < plate.size(); ++well) {
      const Experiment& condition = plan.experiments[changes.size()];
      std::vector<Change>& row = changes.emplace_back();
      for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
        throw_if_cancelled(options);
        settle_doubts(evidence[r], question, ensemble, plate, condition, well, plan.readouts[r], exact);
        row.push_back(condition.clamp(plan.readouts[r]) ? Change::clamped
                                                        : verdict(evidence[r], Wells{1} << well));
      }
    }
  }
  return changes;
}

}  // namespace boolfit
