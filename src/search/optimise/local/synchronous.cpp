#include "search/optimise/local/synchronous.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// It goes on into its cycle, and round that once more for each time point. Empty if it is too long.
std::vector<State> synchronous_run(const Network& network, const Experiment& experiment, const State& start) {
  constexpr std::size_t longest = 500;
  std::vector<State> run{start};
  while (run.size() < longest) {
    State next = run.back();
    for (Node node = 0; node < next.size(); ++node) next[node] = network.next(node, run.back());
    for (const auto [node, value] : experiment.clamps) next[node] = value;
    const auto period = static_cast<std::size_t>(run.end() - std::ranges::find(run, next));
    if (period == 0) {
      run.push_back(std::move(next));
      continue;
    }
    for (std::size_t more = period > 1 ? std::min(period * experiment.points.size(), longest) : 0; more--;)
      run.push_back(run[run.size() - period]);
    return run;
  }
  return {};
}

// By time point, its position in the run.
std::vector<std::size_t> best_positions(const std::vector<State>& run, const Experiment& experiment,
                                        int factor) {
  // By point and position: the least that this point and the later ones pay from there on.
  std::vector costs(experiment.points.size() + 1, std::vector<Weight>(run.size()));
  for (std::size_t t = experiment.points.size(); t-- > 1;) {
    for (std::size_t at = run.size(); at-- > 0;) {
      Weight cost = costs[t + 1][at];
      for (const auto& [node, measured] : experiment.points[t].measurements)
        if (const Reading reading(measured, factor); run[at][node] != reading.value) cost += reading.payment;
      costs[t][at] = at + 1 < run.size() ? std::min(cost, costs[t][at + 1]) : cost;
    }
  }
  std::vector<std::size_t> positions{0};
  for (std::size_t t = 1, at = 0; t < experiment.points.size(); positions.push_back(at), ++t)
    while (at + 1 < run.size() && costs[t][at + 1] == costs[t][at]) ++at;
  return positions;
}

std::vector<Update> updates_along(const std::vector<State>& run, std::size_t from, std::size_t to) {
  std::vector<Update> updates(to - from);
  for (std::size_t at = from; at < to; ++at)
    for (Node node = 0; node < run[at].size(); ++node)
      if (run[at][node] != run[at + 1][node]) updates[at - from].push_back(node);
  return updates;
}

}  // namespace

bool make_synchronous(Witness& witness, const Network& network, const Instance& instance) {
  if (!instance.problem.constraints.control_nodes.empty()) return false;
  for (std::size_t e = 0; e < witness.trace.size(); ++e) {
    const Experiment& experiment = instance.problem.data.experiments[e];
    const std::vector<State> run = synchronous_run(network, experiment, witness.trace[e].front());
    if (run.empty()) return false;
    const std::vector<std::size_t> positions = best_positions(run, experiment, instance.options.factor);
    for (std::size_t t = 1; t < positions.size(); ++t) {
      witness.trace[e][t] = run[positions[t]];
      witness.updates[e][t - 1] = updates_along(run, positions[t - 1], positions[t]);
    }
    if (!witness.endings.empty())
      witness.endings[e] = {updates_along(run, positions.back(), run.size() - 1), run.back(), {}};
  }
  return true;
}

}  // namespace boolfit::search
