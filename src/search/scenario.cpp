#include "search/scenario.hpp"

#include <algorithm>

namespace boolfit::search {

void add_least(std::vector<Mask>& masks, Mask mask) {
  if (std::any_of(masks.begin(), masks.end(), [&](Mask known) { return within(known, mask); })) return;
  std::erase_if(masks, [&](Mask known) { return within(mask, known); });
  masks.push_back(mask);
}

bool Demand::allows(Mask term) const {
  return std::all_of(silences.begin(), silences.end(), [&](Mask failing) { return term & failing; });
}

bool Demand::met_by(std::span<const Mask> function) const {
  const auto fires = [&](Mask holding) {
    return std::any_of(function.begin(), function.end(), [&](Mask term) { return within(term, holding); });
  };
  return !function.empty() && std::all_of(firings.begin(), firings.end(), fires) &&
         std::all_of(function.begin(), function.end(), [&](Mask term) { return allows(term); });
}

std::vector<Demand> demands(const Setting& setting, const Scenario& scenario) {
  const Space& space = setting.space;
  const auto& moves = scenario.moves;
  std::vector<Demand> result;
  std::vector<std::uint32_t> position(space.size());
  State state, opened(space.size());
  for (std::size_t begin = 0, end = 0; begin < moves.size(); begin = end) {
    const std::uint32_t step = moves[begin].step, experiment = setting.timeline.points[step].experiment;
    if (begin == 0 || moves[begin - 1].step != step) {
      opened.reset();
      if (begin == 0 || setting.timeline.points[moves[begin - 1].step].experiment != experiment)
        state = scenario.starts[experiment];
    }
    for (end = begin; end == begin || (end < moves.size() && moves[end].joins); ++end) {
      const auto [node, value] = moves[end].gives;
      const auto& regulators = space.regulators[node];
      if (regulators.empty()) continue;  // A control node.
      if (!position[node]) {
        result.push_back({node, {}, {}});
        position[node] = static_cast<std::uint32_t>(result.size());
      }
      Mask helping = 0;
      for (std::size_t i = 0; i < regulators.size(); ++i)
        if (opened[regulators[i].node] || (state[regulators[i].node] == regulators[i].value) == value)
          helping |= bit(i);
      Demand& demand = result[position[node] - 1];
      add_least(value ? demand.firings : demand.silences, helping);
    }
    for (std::size_t i = begin; i < end; ++i) {
      state[moves[i].gives.node] = moves[i].gives.value;
      if (setting.semantics == Semantics::permissive) opened.set(moves[i].gives.node);
    }
  }
  return result;
}

Witness witness(const Setting& setting, const Scenario& scenario) {
  Witness result;
  auto move = scenario.moves.begin();
  std::uint32_t point = 0;
  for (std::size_t e = 0; e < scenario.starts.size(); ++e, ++point) {
    auto& states = result.trace.emplace_back(1, scenario.starts[e]);
    auto& steps = result.updates.emplace_back();
    for (std::size_t t = 1; t < setting.problem.data.experiments[e].points.size(); ++t) {
      State state = states.back();
      State opened(state.size());
      std::vector<Update>& updates = steps.emplace_back();
      if (!setting.timeline.points[point].last && setting.timeline.points[point + 1].index == t) {
        for (; move != scenario.moves.end() && move->step == point; ++move) {
          const Node node = move->gives.node;
          state[node] = move->gives.value;
          if (setting.semantics == Semantics::permissive && opened.test_set(node)) continue;
          if (!move->joins) updates.emplace_back();
          updates.back().push_back(node);
        }
        ++point;
      }
      states.push_back(std::move(state));
    }
  }
  return result;
}

}  // namespace boolfit::search
