// The fate of one set of clamps, from the attractors of its state graph.

#include <algorithm>
#include <bit>
#include <ranges>
#include <unordered_map>

#include "analysis/fate.hpp"

namespace boolfit::fate {
namespace {

using Word = std::uint64_t;

/// The nodes that can move and can sway the goal, as bits of one word.
struct Machine {
  struct Cube {
    Word on = 0, off = 0;
    bool holds(Word state) const { return (state & on) == on && !(state & off); }
  };
  std::vector<std::vector<Cube>> functions;
  Word start = 0;
  Cube goal;
  bool goal_possible = true;

  Word unstable(Word state) const {
    Word image = 0;
    for (std::size_t i = 0; i < functions.size(); ++i)
      image |= Word{std::ranges::any_of(functions[i], [&](Cube cube) { return cube.holds(state); })} << i;
    return image ^ state;
  }
};

/// Empty if the nodes do not fit a word.
std::optional<Machine> pack(const Circuit& circuit, std::span<const Literal> clamps, Node nodes) {
  Batch batch(nodes);
  batch.add(clamps);
  const State moves = batch.movable(circuit);
  State start(nodes);
  for (const auto [node, value] : circuit.start) start[node] = value;
  for (const auto [node, value] : clamps) start[node] = value;

  std::vector<Node> members;
  const auto possible = [&](const Term& term) {
    return std::ranges::all_of(term, [&](Literal l) { return moves[l.node] || start[l.node] == l.value; });
  };
  const auto cube_of = [&](const Term& term) {
    Machine::Cube cube;
    for (const auto [node, value] : term) {
      if (!moves[node]) continue;
      const auto place = std::ranges::find(members, node) - members.begin();
      if (place == std::ssize(members)) members.push_back(node);
      (value ? cube.on : cube.off) |= Word{1} << place % 64;
    }
    return cube;
  };
  Machine machine;
  machine.goal = cube_of(circuit.goal);
  machine.goal_possible = possible(circuit.goal);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members.size() > 64) return std::nullopt;
    machine.start |= Word{start[members[i]]} << i;
    auto& cubes = machine.functions.emplace_back();
    for (const Term& term : std::ranges::find(circuit.gates, members[i], &Gate::node)->function)
      if (possible(term)) cubes.push_back(cube_of(term));
  }
  return machine;
}

/// The update after `last` (0 at first) among those that change only `unstable` nodes, or 0.
Word next_update(Word unstable, Word last, Semantics semantics) {
  if (semantics == Semantics::synchronous) return last ? 0 : unstable;
  if (semantics == Semantics::general) return (last - unstable) & unstable;
  const Word left = last ? unstable & ~(2 * last - 1) : unstable;
  return left & -left;
}

}  // namespace

// Tarjan's algorithm. An attractor is a strongly connected component that nothing leaves.
std::optional<bool> explore(const Circuit& circuit, std::span<const Literal> clamps, Node nodes,
                            Semantics semantics, std::uint64_t steps) {
  if (semantics == Semantics::permissive) return std::nullopt;
  const std::optional<Machine> machine = pack(circuit, clamps, nodes);
  if (!machine) return std::nullopt;
  if (!machine->goal_possible) return false;

  struct Visit {
    Word state, unstable, update;
    std::size_t number, lowest;
    bool leaves, misses;  // Of what is known so far to share its component.
  };
  std::unordered_map<Word, std::size_t> numbers;
  std::vector<bool> finished;
  std::vector<std::size_t> unfinished;
  std::vector<Visit> path;
  const auto enter = [&](Word state) {
    const std::size_t number = finished.size();
    finished.push_back(false);
    unfinished.push_back(number);
    path.push_back({state, machine->unstable(state), 0, number, number, false, !machine->goal.holds(state)});
  };
  numbers[machine->start] = 0;
  enter(machine->start);
  for (; steps; --steps) {
    Visit& top = path.back();
    top.update = next_update(top.unstable, top.update, semantics);
    if (top.update) {
      const auto [entry, fresh] = numbers.try_emplace(top.state ^ top.update, finished.size());
      if (fresh)
        enter(entry->first);
      else if (finished[entry->second])
        top.leaves = true;
      else
        top.lowest = std::min(top.lowest, entry->second);
      continue;
    }
    const Visit done = top;
    path.pop_back();
    if (done.lowest < done.number) {
      path.back().lowest = std::min(path.back().lowest, done.lowest);
      path.back().leaves |= done.leaves;
      path.back().misses |= done.misses;
      continue;
    }
    if (done.misses && !done.leaves) return false;
    if (path.empty()) return true;
    for (; unfinished.back() >= done.number; unfinished.pop_back()) finished[unfinished.back()] = true;
    path.back().leaves = true;
  }
  return std::nullopt;
}

}  // namespace boolfit::fate
