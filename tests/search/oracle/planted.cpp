#include "planted.hpp"

#include <algorithm>

#include "random_case.hpp"

namespace boolfit::brute {
namespace {

constexpr Node stimulus_count = 3, reach_back = 8;

void grow_cascade(Dice& dice, Planted& planted, Node nodes) {
  auto& [pkn, data, constraints] = planted.problem;
  for (Node node = 0; node < nodes; ++node) pkn.add_node("n" + std::to_string(node));
  for (Node node = 0; node < stimulus_count; ++node) data.stimuli.push_back(node);
  for (Node node = stimulus_count; node < nodes; ++node) {
    const auto upstream = [&] { return node - 1 - dice.below(std::min(node, reach_back)); };
    const Literal first{upstream(), true}, second{upstream(), dice.percent(70)};
    Function& function = planted.truth.functions[node] = {{first}};
    if (second.node != first.node && dice.percent(50)) {
      (second.value && dice.percent(60) ? function.emplace_back() : function[0]).push_back(second);
      std::ranges::sort(function[0]);
      std::ranges::sort(function);
    }
    const Literal decoy{std::min(upstream() + dice.below(3), nodes - 1), dice.percent(70)};
    for (const Literal regulator : {first, second, decoy})
      if (regulator.node != node) pkn.add_edge(regulator, node);
    if (node % 3) data.readouts.push_back(node);
    if (node % 5 == 0) data.inhibitors.push_back(node);
  }
}

}  // namespace

Planted plant(const Planting& plan) {
  Dice dice(plan.seed);
  Planted planted{{}, {std::vector<Function>(plan.nodes)}};
  grow_cascade(dice, planted, plan.nodes);
  Dataset& data = planted.problem.data;
  planted.problem.constraints.rest = plan.rest;
  for (unsigned e = 0; e < plan.experiments; ++e) {
    Experiment& experiment = data.experiments.emplace_back(Experiment{std::to_string(e), {}, {}});
    for (const Node node : data.stimuli) experiment.clamps.push_back({node, dice.percent(60)});
    if (dice.percent(70)) experiment.clamps.push_back({dice.pick(data.inhibitors), false});
    State state(plan.nodes);
    for (const auto [node, value] : experiment.clamps) state[node] = value;
    for (unsigned time = 0; time < plan.points; ++time) {
      TimePoint& point = experiment.points.emplace_back(TimePoint{static_cast<double>(time), {}});
      for (const Node node : data.readouts) {
        const double blur = dice.below(20) / 100.0;
        point.measurements.push_back({node, state[node] != dice.percent(plan.flipped) ? 1 - blur : blur});
      }
      for (Node node = stimulus_count; node < plan.nodes; ++node)
        if (!experiment.clamp(node) && (time > 0 || dice.percent(80)))
          state[node] = planted.truth.next(node, state);
    }
  }
  return planted;
}

}  // namespace boolfit::brute
