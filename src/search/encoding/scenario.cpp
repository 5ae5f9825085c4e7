#include "search/encoding/scenario.hpp"

#include <algorithm>

#include "boolfit/dynamics/outcome.hpp"
#include "boolfit/model/rest.hpp"

namespace boolfit::search {

void add_least(std::vector<Mask>& masks, Mask mask) {
  if (std::any_of(masks.begin(), masks.end(), [&](Mask known) { return within(known, mask); })) return;
  std::erase_if(masks, [&](Mask known) { return within(mask, known); });
  masks.push_back(mask);
}

void keep_moves(std::vector<Scenario::Move>& moves, std::span<const char> nodes) {
  for (std::size_t i = 0; i + 1 < moves.size(); ++i)
    if (!nodes[moves[i].gives.node] && !moves[i].joins) moves[i + 1].joins = false;
  std::erase_if(moves, [&](const Scenario::Move& move) { return !nodes[move.gives.node]; });
}

bool Demand::allows(Mask term) const {
  return std::all_of(silences.begin(), silences.end(), [&](Mask failing) { return term & failing; });
}

bool Demand::met_by(std::span<const Mask> function) const {
  const auto fires = [&](Mask holding) {
    return std::any_of(function.begin(), function.end(), [&](Mask term) { return within(term, holding); });
  };
  if (function.empty()) return !moves;
  return std::all_of(firings.begin(), firings.end(), fires) &&
         std::all_of(function.begin(), function.end(), [&](Mask term) { return allows(term); });
}

namespace {

class DemandList {
 public:
  explicit DemandList(const Space& space) : space_(space), position_(space.size()) {}

  /// The function must give the value from the regulators' values that are `available`.
  template <class Available>
  void add(Literal gives, bool moves, const Available& available) {
    const auto& regulators = space_.regulators[gives.node];
    if (regulators.empty()) return;  // A control node.
    if (!position_[gives.node]) {
      demands.push_back({gives.node, {}, {}});
      position_[gives.node] = static_cast<std::uint32_t>(demands.size());
    }
    Mask helping = 0;
    for (std::size_t i = 0; i < regulators.size(); ++i)
      if (available(Literal{regulators[i].node, regulators[i].value == gives.value})) helping |= bit(i);
    Demand& demand = demands[position_[gives.node] - 1];
    add_least(gives.value ? demand.firings : demand.silences, helping);
    demand.moves |= moves;
  }

  std::vector<Demand> demands;

 private:
  const Space& space_;
  std::vector<std::uint32_t> position_;
};

void demand_outcome(DemandList& list, const Instance& instance, const Scenario::Outcome& outcome,
                    const State& last, std::uint32_t point) {
  std::array<State, 2> present{State(last.size()), State(last.size())};
  const auto is_present = [&](Literal literal) {
    const bool constant = instance.space.regulators[literal.node].empty() ||
                          instance.timeline.cell(literal.node, point).role == Timeline::Role::clamped;
    return constant ? last[literal.node] == literal.value : present[literal.value].test(literal.node);
  };
  for (const auto [node, value] : outcome.staying) present[value].set(node);
  for (const Literal literal : outcome.staying) list.add(literal, false, is_present);
  for (const auto [node, value] : outcome.lasting)
    if (last[node] == value) present[value].set(node);
  for (const Literal literal : outcome.lasting) {
    if (last[literal.node] != literal.value) list.add(literal, true, is_present);
    present[literal.value].set(literal.node);
  }
  for (const Literal literal : outcome.lasting) list.add(literal, false, is_present);
}

}  // namespace

std::vector<Demand> demands(const Instance& instance, const Scenario& scenario) {
  const Space& space = instance.space;
  const auto& moves = scenario.moves;
  DemandList list(space);
  State state, opened(space.size());
  const auto available = [&](Literal literal) {
    return opened[literal.node] || state[literal.node] == literal.value;
  };
  std::size_t begin = 0;
  for (const auto& [first, last] : instance.timeline.spans) {
    const std::uint32_t experiment = instance.timeline.points[first].experiment;
    state = scenario.starts[experiment];
    for (std::size_t end = begin; begin < moves.size() && moves[begin].step < last; begin = end) {
      if (begin == 0 || moves[begin - 1].step != moves[begin].step) opened.reset();
      for (; end == begin || (end < moves.size() && moves[end].joins); ++end)
        list.add(moves[end].gives, true, available);
      for (std::size_t i = begin; i < end; ++i) {
        state[moves[i].gives.node] = moves[i].gives.value;
        if (instance.semantics == Semantics::permissive) opened.set(moves[i].gives.node);
      }
    }
    if (!scenario.outcomes.empty())
      demand_outcome(list, instance, scenario.outcomes[experiment], state, last);
  }
  state = scenario.rest;
  opened.reset();
  for (Node node = 0; node < state.size(); ++node)
    if (!space.input[node]) list.add({node, state[node]}, false, available);
  return std::move(list.demands);
}

Witness witness(const Instance& instance, const Scenario& scenario) {
  Witness result;
  result.rest = scenario.rest;
  const bool ends = ends_at_rest(instance.timeline.rest);
  auto move = scenario.moves.begin();
  std::uint32_t point = 0;
  for (std::size_t e = 0; e < scenario.starts.size(); ++e, ++point) {
    auto& states = result.trace.emplace_back(1, scenario.starts[e]);
    auto& steps = result.updates.emplace_back();
    for (std::size_t t = 1; t < instance.problem.data.experiments[e].points.size() + ends; ++t) {
      State state = states.back();
      State opened(state.size());
      std::vector<Update>& updates = steps.emplace_back();
      if (!instance.timeline.points[point].last && instance.timeline.points[point + 1].index == t) {
        for (; move != scenario.moves.end() && move->step == point; ++move) {
          const Node node = move->gives.node;
          state[node] = move->gives.value;
          if (instance.semantics == Semantics::permissive && opened.test_set(node)) continue;
          if (!move->joins) updates.emplace_back();
          updates.back().push_back(node);
        }
        ++point;
      }
      states.push_back(std::move(state));
    }
    if (!ends) continue;
    result.endings.push_back({std::move(steps.back()), std::move(states.back()), {}});
    steps.pop_back();
    states.pop_back();
  }
  return result;
}

void settle(Witness& witness, const Network& network, const Instance& instance) {
  for (std::size_t e = 0; e < witness.endings.size(); ++e) {
    State frozen(instance.space.size());
    for (const Literal clamp : instance.problem.data.experiments[e].clamps) frozen.set(clamp.node);
    for (const Node node : instance.problem.constraints.control_nodes) frozen.set(node);
    settle(witness.endings[e], network, frozen, instance.semantics);
  }
}

Weight weight_of(const Instance& instance, const Trace& trace, std::span<const Fate> fates) {
  Weight sum = 0;
  for (const auto& [reads, point, payment, plateau] : instance.timeline.observations) {
    const Timeline::Point& when = instance.timeline.points[point];
    const Fate fate = plateau ? fates[*plateau] : Fate::stays;
    if (trace[when.experiment][when.index][reads.node] != reads.value || fate == Fate::leaves)
      sum += payment;
    else if (fate == Fate::wavers)
      sum += open_payment(payment, instance.options.factor);
  }
  return sum;
}

}  // namespace boolfit::search
