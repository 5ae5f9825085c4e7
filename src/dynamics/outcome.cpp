#include "boolfit/dynamics/outcome.hpp"

#include <algorithm>
#include <cassert>

namespace boolfit {
namespace {

// Whether some state of the space gives the value. Only a regulator with both signs needs a choice.
bool can_give(const Function& function, bool value, TrapSpace& space) {
  for (const Term& term : function) {
    for (const Literal literal : term) {
      const auto opposes = [&](const Term& other) {
        return std::ranges::binary_search(other, Literal{literal.node, true});
      };
      if (literal.value || !space.open[literal.node] || std::ranges::none_of(function, opposes)) continue;
      space.open.reset(literal.node);
      bool found = false;
      for (int trial = 0; trial < 2; ++trial) {
        space.state.flip(literal.node);
        found = found || can_give(function, value, space);
      }
      space.open.set(literal.node);
      return found;
    }
  }
  const auto fires = [&](const Term& term) {
    return std::ranges::all_of(term, [&](Literal l) { return value ? space.has(l) : space.fixes(l); });
  };
  return std::ranges::any_of(function, fires) == value;
}

}  // namespace

TrapSpace::TrapSpace(const Network& network, State around, const State& frozen)
    : state(std::move(around)), open(state.size()) {
  for (bool grew = true; grew;) {
    grew = false;
    for (Node node = 0; node < state.size(); ++node) {
      const Function& function = network.functions[node];
      if (open[node] || frozen[node] || function.empty() || !can_give(function, !state[node], *this))
        continue;
      open.set(node);
      grew = true;
    }
  }
  for (Node node = 0; node < state.size(); ++node)
    if (open[node] && !can_give(network.functions[node], state[node], *this)) leaving.push_back(node);
}

void settle(Ending& ending, const Network& network, const State& frozen, Semantics semantics) {
  State opened(frozen.size());
  if (semantics == Semantics::permissive)
    for (const Update& update : ending.updates) opened.set(update.front());
  for (;;) {
    TrapSpace space(network, ending.state, frozen);
    if (space.leaving.empty()) return ending.open.swap(space.open);
    assert(semantics != Semantics::synchronous);
    for (const Node node : space.leaving) {
      ending.state.flip(node);
      if (!opened[node]) ending.updates.push_back({node});
    }
  }
}

}  // namespace boolfit
