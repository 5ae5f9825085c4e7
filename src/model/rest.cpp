#include "boolfit/model/rest.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

constexpr std::array rest_names{"none", "start", "end", "both"};

}  // namespace

const char* rest_name(Rest rest) { return rest_names[static_cast<int>(rest)]; }

Rest parse_rest(const std::string& name) {
  const auto found = std::find(rest_names.begin(), rest_names.end(), name);
  if (found == rest_names.end())
    throw InputError("rest must be both, start, end or none, not '" + name + "'");
  return static_cast<Rest>(found - rest_names.begin());
}

std::vector<std::vector<bool>> resting_measurements(const Experiment& experiment, int factor) {
  struct Run {
    bool value = false, whole = true;
    std::size_t first = 0, last = 0;  // 0: none yet.
  };
  const auto& points = experiment.points;
  std::vector<Run> last_runs;
  for (std::size_t t = 1; t < points.size(); ++t) {
    for (const auto& [node, measured] : points[t].measurements) {
      const bool value = Reading(measured, factor).value;
      if (node >= last_runs.size()) last_runs.resize(node + 1);
      Run& run = last_runs[node];
      if (!run.first || run.value != value) run = {value, !run.first, t, t};
      run.last = t;
    }
  }
  const auto elapsed = [&](std::size_t t) { return points[t].time - points[0].time; };
  std::vector<std::vector<bool>> resting;
  for (std::size_t t = 0; t < points.size(); ++t) {
    std::vector<bool>& flags = resting.emplace_back(points[t].measurements.size());
    for (std::size_t i = 0; t > 0 && i < flags.size(); ++i) {
      const Node node = points[t].measurements[i].node;
      const Run& run = last_runs[node];
      flags[i] = t >= run.first && (run.whole || 2 * elapsed(run.first) <= elapsed(run.last)) &&
                 !experiment.clamp(node);
    }
  }
  return resting;
}

std::vector<Literal> resting_inputs(const Problem& problem, int factor) {
  std::map<Node, int> votes;
  for (const Node node : problem.constraints.control_nodes) votes[node] = 0;
  for (const Experiment& experiment : problem.data.experiments) {
    if (experiment.points.empty()) continue;
    for (const auto& [node, measured] : experiment.points[0].measurements)
      if (const auto vote = votes.find(node); vote != votes.end() && !experiment.clamp(node))
        vote->second += Reading(measured, factor).value ? 1 : -1;
  }
  for (const Node node : problem.data.stimuli) votes[node] = 0;
  std::vector<Literal> inputs;
  inputs.reserve(votes.size());
  for (const auto& [node, lead] : votes) inputs.push_back({node, lead > 0});
  return inputs;
}

}  // namespace boolfit
