// The fate of one set of clamps, from random walks that start in many states at once.

#include <algorithm>
#include <bit>
#include <ranges>

#include "analysis/fate.hpp"
#include "io/names.hpp"

namespace boolfit::fate {
namespace {

constexpr std::size_t most_splits = std::countr_zero(batch_size);

/// The walkers whose number has that binary digit.
const Sets& with_digit(std::size_t digit) {
  static const auto digits = [] {
    std::array<Sets, most_splits> all;
    for (std::size_t d = 0; d < most_splits; ++d)
      for (std::size_t walker = 0; walker < batch_size; ++walker) all[d][walker] = walker >> d & 1;
    return all;
  }();
  return digits[digit];
}

/// Three in four walkers, at random. They come from a stock, since fresh bits would cost more than an update.
Sets most_walkers(Random& random) {
  static const auto stock = [] {
    Random coins(0);
    std::vector<Sets> halves(256);
    for (Sets& half : halves)
      for (std::size_t walker = 0; walker < batch_size; ++walker) half[walker] = coins.chance(0.5);
    return halves;
  }();
  const std::uint64_t bits = random.bits();
  return stock[bits % stock.size()] | stock[bits / stock.size() % stock.size()];
}

/// Greedily, nodes without which the circuit has no loop.
std::vector<Node> find_pivots(const Circuit& circuit, Node nodes) {
  std::vector<std::pair<Node, Node>> edges;
  for (const Gate& gate : circuit.gates)
    for (const Literal literal : gate.function | std::views::join)
      edges.emplace_back(literal.node, gate.node);
  sort_unique(edges);
  std::vector<Node> pivots;
  while (!edges.empty()) {
    std::vector<std::size_t> in(nodes), out(nodes);
    for (const auto& [from, to] : edges) ++out[from], ++in[to];
    if (std::erase_if(edges, [&](const auto& edge) { return !in[edge.first] || !out[edge.second]; }))
      continue;
    const Node pivot =
        std::ranges::max(edges | std::views::keys, {}, [&](Node node) { return in[node] * out[node]; });
    pivots.push_back(pivot);
    std::erase_if(edges, [&](const auto& edge) { return edge.first == pivot || edge.second == pivot; });
  }
  return pivots;
}

bool each_has_one_of(const std::vector<Sets>& groups, const Sets& walkers) {
  return std::ranges::all_of(groups, [&](const Sets& group) { return (group & walkers).any(); });
}

}  // namespace

Walkers::Walkers(const Circuit& circuit, Node nodes)
    : Batch(nodes), circuit_(circuit), pivots_(find_pivots(circuit, nodes)) {}

void Walkers::walk(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (const Gate& gate : circuit_.gates) update(gate, most_walkers(random_));
    work_ += circuit_.gates.size();
  }
}

// All walkers hold the same subspace. Splits them into groups, so that each of its states leads to a state
// that some group holds, and as few nodes as can be still have both values.
std::vector<Sets> Walkers::cover() {
  const auto unknown = [&](Node node) { return may_[node][0] & may_[node][1]; };
  std::vector<Sets> groups{~Sets()};
  for (const Node pivot : pivots_) {
    Sets learnt;
    for (std::size_t g = 0, count = groups.size(); g < count; ++g) {
      const std::size_t walkers = (groups[g] & unknown(pivot)).count();
      if (walkers < 2) continue;
      const Sets on = groups[g] & with_digit(std::countr_zero(walkers) - 1);
      learnt |= groups[g] ^= on;
      may_[pivot][0] &= ~on;
      may_[pivot][1] &= ~groups[g];
      groups.push_back(on);
    }
    for (; learnt.any(); work_ += circuit_.gates.size()) {
      learnt.reset();
      for (const Gate& gate : circuit_.gates)
        if (const Sets open = unknown(gate.node); open.any()) learnt |= update(gate, open);
    }
  }
  return groups;
}

// Whether the subspace that this walker holds is proved to have no attractor.
bool Walkers::leads_out(std::size_t walker, int rounds) {
  std::vector<Literal> fixed;
  for (const Literal literal : circuit_.start) {
    for (const bool value : {false, true}) {
      Sets& may = may_[literal.node][value];
      may = may[walker] ? ~Sets() : Sets();
      if (!may[walker]) fixed.push_back({literal.node, !value});
    }
  }
  const std::vector<Sets> groups = cover();
  Sets left;
  for (int round = 0; round < rounds && !each_has_one_of(groups, left); ++round) {
    walk(1);
    for (const auto [node, value] : fixed) left |= ~may_[node][value];
  }
  return each_has_one_of(groups, left);
}

// Whether every state that may be reached is proved to lead to a trap space in which the goal holds.
bool Walkers::leads_to_goal(int rounds) {
  begin(circuit_);
  grow(circuit_);
  while (narrow(circuit_));
  const std::vector<Sets> groups = cover();
  walk(rounds);
  return each_has_one_of(groups, trap(circuit_, ~Sets()).works);
}

std::optional<bool> Walkers::decide(std::span<const Literal> clamps) {
  clear();
  for (const auto [node, value] : clamps) clamps_[node][value].set(), free_[node].reset();
  for (const int rounds : {8, 32, 128}) {
    begin(circuit_);
    walk(rounds);
    const auto [works, open] = trap(circuit_, ~Sets());
    if (!(works | open).all()) return false;
    if (open.any() && leads_out(open._Find_first(), 4 * rounds)) return false;
    if (works.any() && leads_to_goal(rounds)) return true;
    // For the trap spaces.
    work_ += 16 * circuit_.gates.size();
  }
  return std::nullopt;
}

}  // namespace boolfit::fate
