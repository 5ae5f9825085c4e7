#include "boolfit/dynamics/readout_bound.hpp"

#include <algorithm>

#include "dynamics/landscape.hpp"

namespace boolfit {
namespace {

// With more readouts, their tables cost more than the search that they might save.
constexpr std::size_t most_readouts = 16, most_cones = 1 << 18;

// Leaves the readout's measurements in the two experiments where it changes most, and no others.
void keep_liveliest(Dataset& data, Node readout, int factor) {
  std::vector<std::pair<int, Experiment*>> by_changes;
  for (Experiment& experiment : data.experiments) {
    int changes = 0;
    std::optional<bool> last;
    for (TimePoint& point : experiment.points) {
      std::erase_if(point.measurements, [&](const Measurement& some) { return some.node != readout; });
      if (point.measurements.empty()) continue;
      const bool value = Reading(point.measurements[0].value, factor).value;
      changes += std::exchange(last, value) == !value;
    }
    by_changes.emplace_back(-changes, &experiment);
  }
  std::sort(by_changes.begin(), by_changes.end());
  for (std::size_t i = 2; i < by_changes.size(); ++i) by_changes[i].second->points.assign(1, {});
}

}  // namespace

struct ReadoutBound::Alone {
  Problem problem;
  std::unique_ptr<Tabulator> tabulator;
  std::vector<char> excused;
  std::shared_ptr<const Trace> rival;
  std::map<std::vector<Node>, std::optional<Tabulator::Result>> by_cone;
};

ReadoutBound::ReadoutBound(const Problem& problem, Semantics semantics, int factor,
                           const ReachabilityLimits& limits)
    : problem_(problem), semantics_(semantics), factor_(factor), limits_(limits) {}

ReadoutBound::~ReadoutBound() = default;

std::optional<Tabulator::Result> ReadoutBound::weigh_alone(std::size_t readout, const Network& network,
                                                           const std::shared_ptr<const Trace>& rival) {
  Alone& alone = *readouts_[readout];
  std::vector<Node> cone = alone.problem.data.readouts, spelling;
  if (std::exchange(alone.rival, rival) != rival) {
    std::vector<char> excused;
    for (std::size_t e = 0; e < rival->size(); ++e)
      for (std::size_t t = 0; t < alone.problem.data.experiments[e].points.size(); ++t)
        for (const auto& [node, value] : alone.problem.data.experiments[e].points[t].measurements)
          excused.push_back((*rival)[e][t][node] != Reading(value, factor_).value);
    if (std::exchange(alone.excused, excused) != excused || alone.by_cone.size() > most_cones)
      alone.by_cone.clear();
  }
  for (std::size_t i = 0; i < cone.size(); ++i) {
    if (cone.size() > 2 * SmallNetwork::most_nodes) return std::nullopt;
    spelling.push_back(static_cast<Node>(network.functions[cone[i]].size()));
    for (const Term& term : network.functions[cone[i]]) {
      spelling.push_back(static_cast<Node>(term.size()));
      for (const auto& [node, value] : term) {
        spelling.push_back(2 * node + value);
        if (std::find(cone.begin(), cone.end(), node) == cone.end()) cone.push_back(node);
      }
    }
  }
  const auto [entry, added] = alone.by_cone.try_emplace(std::move(spelling));
  if (added) entry->second = alone.tabulator->weigh(network, rival, false);
  return entry->second;
}

Tabulator::Result ReadoutBound::weigh(const Network& network, const std::shared_ptr<const Trace>& rival,
                                      Weight enough) {
  const std::vector<Node>& readouts = problem_.data.readouts;
  while (readouts_.size() < readouts.size() && readouts.size() <= most_readouts) {
    const Node readout = readouts[readouts_.size()];
    Alone& alone = *readouts_.emplace_back(std::make_unique<Alone>());
    alone.problem = problem_;
    alone.problem.constraints.rest = Rest::none;  // Which can only lower the weight.
    alone.problem.data.readouts = {readout};
    keep_liveliest(alone.problem.data, readout, factor_);
    alone.tabulator = std::make_unique<Tabulator>(alone.problem, semantics_, factor_, limits_);
    alone.tabulator->start_as(problem_.data);
  }
  Tabulator::Result sum;
  for (std::size_t readout = 0; readout < readouts_.size() && sum.weight <= enough; ++readout) {
    const auto own = weigh_alone(readout, network, rival);
    if (!own || own->weight == 0) continue;
    sum.weight += own->weight;
    if (!sum.obstacle) sum.obstacle = own->obstacle;
    std::rotate(readouts_.begin(), readouts_.begin() + readout, readouts_.begin() + readout + 1);
  }
  return sum;
}

}  // namespace boolfit
