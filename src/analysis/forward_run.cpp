#include "boolfit/analysis/forward_run.hpp"

#include "analysis/measurements.hpp"
#include "analysis/plate.hpp"
#include "boolfit/analysis/simulation.hpp"

namespace boolfit {
namespace {

State untreated_end(const Problem& problem, const Network& network) {
  Experiment untreated;
  for (const Node node : problem.data.stimuli) untreated.clamps.push_back({node, false});
  Random random(0);
  return resting_state(network, untreated, State(problem.pkn.size()), random);
}

/// A readout's readings after time 0.
struct LaterReadings {
  bool any = false, last = false;
  bool changed = false;  ///< From the reading at time 0, or from `before` if there is none.
};

LaterReadings later_readings(const Experiment& experiment, Node node, bool before, int factor) {
  LaterReadings later;
  for (std::size_t t = 0; t < experiment.points.size(); ++t) {
    const std::optional<double> value = measured(experiment.points[t], node);
    if (!value) continue;
    const bool reading = Reading(*value, factor).value;
    if (t == 0)
      before = reading;
    else
      later = {true, reading, later.changed || reading != before};
  }
  return later;
}

void compare_series(const Problem& problem, const Experiment& experiment, const Outlook& outlook,
                    const PlateState& start, std::size_t well, int factor, ForwardRun& run) {
  const auto here = [&](Wells wells) -> bool { return (wells >> well) & 1; };
  for (const Node node : problem.data.readouts) {
    if (experiment.clamp(node) || std::ranges::contains(problem.constraints.control_nodes, node)) continue;
    const auto [any, last, changed] = later_readings(experiment, node, here(start[node]), factor);
    if (!any) continue;
    const bool same = here(outlook.may_end[last][node]), other = here(outlook.may_end[!last][node]);
    ++run.series;
    run.matched += same && !other;
    run.open += same && other;
    run.changes += changed;
    run.changes_made += changed && here(outlook.may_change[node]);
  }
}

/// Whether some experiment has the treatment, and every such experiment would go the same way without it.
bool is_idle(const Network& network, const State& start, const Dataset& data, Literal treatment, int factor) {
  std::vector<Experiment> with, without;
  for (const Experiment& experiment : data.experiments) {
    if (experiment.clamp(treatment.node) != treatment.value) continue;
    with.push_back(experiment);
    std::vector<Literal>& clamps = without.emplace_back(experiment).clamps;
    if (treatment.value)
      std::ranges::replace(clamps, treatment, Literal{treatment.node, false});
    else
      std::erase(clamps, treatment);
  }
  const auto treated = fill_plates(with, start.size(), factor),
             spared = fill_plates(without, start.size(), factor);
  for (std::size_t p = 0; p < treated.size(); ++p) {
    const Outlook first(network, treated[p], start), second(network, spared[p], start);
    for (const Node node : data.readouts) {
      const Wells differing = (first.may_change[node] ^ second.may_change[node]) |
                              (first.may_end[0][node] ^ second.may_end[0][node]) |
                              (first.may_end[1][node] ^ second.may_end[1][node]);
      if (differing & treated[p].unclamped(node)) return false;
    }
  }
  return !with.empty();
}

}  // namespace

ForwardRun run_forward(const Problem& problem, const Network& network, const std::optional<State>& rest,
                       int factor) {
  const State start = rest ? *rest : untreated_end(problem, network);
  // A plate starts each node as measured at the first point, if there is one.
  Dataset conditions = problem.data;
  for (Experiment& condition : conditions.experiments)
    condition.points.resize(std::min<std::size_t>(condition.points.size(), rest ? 0 : 1));

  ForwardRun run;
  const Experiment* experiment = problem.data.experiments.data();
  for (const Plate& plate : fill_plates(conditions.experiments, start.size(), factor)) {
    const Outlook outlook(network, plate, start);
    const PlateState starts = plate.start(start);
    for (std::size_t well = 0; well < plate.size(); ++well)
      compare_series(problem, *experiment++, outlook, starts, well, factor, run);
  }
  for (const Node node : conditions.stimuli)
    if (is_idle(network, start, conditions, {node, true}, factor)) run.idle_stimuli.push_back(node);
  // An inhibited stimulus cannot be told from one that is not applied.
  for (const Node node : conditions.inhibitors)
    if (!std::ranges::binary_search(conditions.stimuli, node) &&
        is_idle(network, start, conditions, {node, false}, factor))
      run.idle_inhibitors.push_back(node);
  return run;
}

}  // namespace boolfit
