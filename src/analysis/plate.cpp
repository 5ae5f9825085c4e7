#include "analysis/plate.hpp"

#include <algorithm>

namespace boolfit {
namespace {

constexpr Wells all_wells = ~Wells{0};

/// The wells in which a function may give 0, and 1, when each node may have the values in `may`.
std::pair<Wells, Wells> possible_values(const Function& function, const std::vector<Wells> (&may)[2]) {
  Wells off = all_wells, on = 0;
  for (const Term& term : function) {
    Wells fails = 0, holds = all_wells;
    for (const auto [node, value] : term) {
      fails |= may[!value][node];
      holds &= may[value][node];
    }
    off &= fails;
    on |= holds;
  }
  return {off, on};
}

std::vector<Node> regulated_nodes(const Network& network) {
  std::vector<Node> nodes;
  for (Node node = 0; node < network.functions.size(); ++node)
    if (!network.functions[node].empty()) nodes.push_back(node);
  return nodes;
}

}  // namespace

Plate::Plate(std::span<const Experiment> conditions, Node node_count, int factor)
    : size_(conditions.size()), unclamped_(node_count, wells()), known_(node_count), values_(node_count) {
  for (std::size_t i = 0; i < size_; ++i) {
    const Wells well = Wells{1} << i;
    const auto set = [&](Node node, bool value) {
      known_[node] |= well;
      values_[node] = value ? values_[node] | well : values_[node] & ~well;
    };
    if (!conditions[i].points.empty())
      for (const auto& [node, value] : conditions[i].points.front().measurements)
        set(node, Reading(value, factor).value);
    for (const auto [node, value] : conditions[i].clamps) {
      set(node, value);
      unclamped_[node] &= ~well;
    }
  }
}

PlateState Plate::start(const State& otherwise) const {
  PlateState state = values_;
  for (auto node = otherwise.find_first(); node != State::npos; node = otherwise.find_next(node))
    state[node] |= wells() & ~known_[node];
  return state;
}

std::vector<Plate> fill_plates(std::span<const Experiment> conditions, Node node_count, int factor) {
  std::vector<Plate> plates;
  for (std::size_t first = 0; first < conditions.size(); first += Plate::capacity)
    plates.emplace_back(conditions.subspan(first, std::min(Plate::capacity, conditions.size() - first)),
                        node_count, factor);
  return plates;
}

State state_in_well(const PlateState& state, std::size_t well) {
  State values(state.size());
  for (Node node = 0; node < state.size(); ++node) values[node] = (state[node] >> well) & 1;
  return values;
}

PlateRun::PlateRun(const Network& network, const Plate& plate, const State& start)
    : network_(network),
      plate_(plate),
      movers_(regulated_nodes(network)),
      state_(plate.start(start)),
      changed_(state_.size()) {}

Wells PlateRun::pending(Node node) const {
  Wells on = 0;
  for (const Term& term : network_.functions[node]) {
    Wells holds = all_wells;
    for (const auto [regulator, value] : term) holds &= state_[regulator] ^ (Wells{value} - 1);
    on |= holds;
  }
  return (on ^ state_[node]) & plate_.unclamped(node);
}

void PlateRun::flip(Node node, Wells wells) {
  state_[node] ^= wells;
  changed_[node] |= wells;
}

void PlateRun::hold_back(Random& random) {
  const double share = random.uniform() / 2;
  std::erase_if(movers_, [&](Node) { return random.chance(share); });
}

void PlateRun::advance_to(double round, Semantics semantics, Random& random) {
  const double before = std::exchange(round_, round);
  if (semantics == Semantics::asynchronous) {
    // Each node has its own Poisson clock; together they are one clock that picks a node at each tick.
    for (auto ticks = random.poisson((round - before) * static_cast<double>(movers_.size())); ticks;
         --ticks) {
      const Node node = movers_[random.below(movers_.size())];
      flip(node, pending(node));
    }
    return;
  }
  const bool all = semantics == Semantics::synchronous;
  const double steps_per_round = all ? 1 : 2;
  std::vector<Wells> flips(movers_.size());
  for (auto steps = std::llround(round * steps_per_round) - std::llround(before * steps_per_round); steps > 0;
       --steps) {
    for (std::size_t i = 0; i < movers_.size(); ++i)
      flips[i] = pending(movers_[i]) & (all ? all_wells : random.bits());
    for (std::size_t i = 0; i < movers_.size(); ++i) flip(movers_[i], flips[i]);
  }
}

Outlook::Outlook(const Network& network, const Plate& plate, const State& start) {
  std::vector<Wells>&off = may_end[0], &on = may_end[1];
  on = plate.start(start);
  for (const Wells wells : on) off.push_back(~wells);
  const std::vector<Node> movers = regulated_nodes(network);
  const auto until_stable = [&](auto combine) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Node node : movers) {
        const std::pair before{off[node], on[node]};
        const auto [gives_off, gives_on] = possible_values(network.functions[node], may_end);
        combine(off[node], gives_off, plate.unclamped(node));
        combine(on[node], gives_on, plate.unclamped(node));
        changed |= before != std::pair{off[node], on[node]};
      }
    }
  };
  // Grow the start into a trap space, then drop the values that no function gives inside it.
  until_stable([](Wells& may, Wells given, Wells unclamped) { may |= given & unclamped; });
  for (Node node = 0; node < on.size(); ++node) may_change.push_back(off[node] & on[node]);
  until_stable([](Wells& may, Wells given, Wells unclamped) { may &= given | ~unclamped; });
}

}  // namespace boolfit
