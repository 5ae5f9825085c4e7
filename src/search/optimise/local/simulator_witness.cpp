// From the simulator's sweeps to a witness, and from a witness to its plans.

#include <algorithm>
#include <ranges>

#include "search/optimise/local/simulator.hpp"

namespace boolfit::search {

// Those of the sweeps after `from`, up to `to`.
void Simulator::append_updates(std::vector<Update>& updates, State& state, std::size_t experiment,
                               std::size_t from, std::size_t to) const {
  State opened(state.size());
  for (std::size_t sweep = from + 1; sweep <= to; ++sweep) {
    for (const Node node : order_) {
      if (!live(node)) continue;
      const bool value = values(node)[sweep * schedule_.words + experiment / 64] >> experiment % 64 & 1;
      if (state.test_set(node, value) == value) continue;
      if (instance_.semantics != Semantics::permissive || !opened.test_set(node)) updates.push_back({node});
    }
  }
}

Witness Simulator::witness() const {
  const auto state_at = [&](std::size_t sweep, std::size_t experiment) {
    State state(nodes_.size());
    for (Node node = 0; node < nodes_.size(); ++node)
      state[node] =
          live(node) && values(node)[sweep * schedule_.words + experiment / 64] >> experiment % 64 & 1;
    return state;
  };
  Witness result;
  if (schedule_.time_zero) result.rest = state_at(Schedule::resting_sweeps, 0);
  for (std::size_t e = 0; e < schedule_.lengths.size(); ++e) {
    State state = state_at(schedule_.time_zero, e);
    for (const auto [node, value] : instance_.problem.data.experiments[e].clamps) state[node] = value;
    auto& states = result.trace.emplace_back(1, state);
    auto& steps = result.updates.emplace_back();
    for (std::size_t point = 1; point < schedule_.lengths[e]; ++point) {
      append_updates(steps.emplace_back(), state, e, schedule_.sweep_of(point - 1),
                     schedule_.sweep_of(point));
      states.push_back(state);
    }
    if (!ends_at_rest(instance_.timeline.rest)) continue;
    Ending& ending = result.endings.emplace_back();
    append_updates(ending.updates, state, e, schedule_.sweep_of(schedule_.points - 1), schedule_.sweeps - 1);
    ending.state = state;
  }
  return result;
}

void Simulator::follow(const Witness& witness) {
  for (std::size_t e = 0; e < witness.trace.size(); ++e) {
    for (std::size_t step = 0; step < witness.updates[e].size(); ++step)
      follow(witness.updates[e][step], witness.trace[e][step], e, schedule_.sweep_of(step) + 1,
             schedule_.sweep_of(step + 1));
    // The last sweep stays free, so that a node which the witness leaves open can move.
    if (!witness.endings.empty())
      follow(witness.endings[e].updates, witness.trace[e].back(), e,
             schedule_.sweep_of(schedule_.points - 1) + 1, schedule_.sweeps - 2);
  }
  run_all();
  // A plan that is tied to this trace would hide the gain of other functions, so it stays only where it must.
  const auto loosen = [&](Node node, std::optional<std::size_t> experiment) {
    reset_plan(node, experiment);
    const bool harmless = update(committed_score());
    harmless ? commit() : undo();
    return harmless;
  };
  for (const Node node : order_ | std::views::reverse)
    if (live(node) && !loosen(node, {}))
      for (std::size_t e = 0; e < witness.trace.size(); ++e) loosen(node, e);
}

// Each update gets the first sweep in which it still comes after the earlier ones of its neighbours.
void Simulator::follow(std::span<const Update> updates, State state, std::size_t experiment,
                       std::size_t first, std::size_t last) {
  const auto aim = [&](Node node, std::size_t from) {
    for (std::size_t sweep = from; sweep <= last; ++sweep) {
      const std::size_t at = sweep * schedule_.words + experiment / 64;
      (state[node] ? plans_[node].rise : plans_[node].fall)[at] |= bit(experiment % 64);
      (state[node] ? plans_[node].fall : plans_[node].rise)[at] &= ~bit(experiment % 64);
    }
  };
  for (Node node = 0; node < nodes_.size(); ++node)
    if (live(node)) aim(node, first);
  std::vector<std::size_t> sweeps(nodes_.size());
  for (const Node node : updates | std::views::join) {
    if (!live(node)) continue;
    std::size_t sweep = std::max(first, sweeps[node] + 1);
    const auto after = [&](Node other) {
      sweep = std::max(sweep, sweeps[other] + (rank_[other] > rank_[node]));
    };
    for_each_bit(support(node), [&](std::uint32_t i) { after(instance_.space.regulators[node][i].node); });
    for (const auto [target, edges] : targets_[node])
      if (support(target) & edges) after(target);
    state.flip(node);
    aim(node, sweeps[node] = std::min(sweep, last));
  }
}

}  // namespace boolfit::search
