#include "analysis/fate.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>

#include "boolfit/io/model.hpp"

namespace boolfit::fate {

Circuit::Circuit(const Network& network, const State& from, std::span<const Literal> condition,
                 std::vector<Literal> wanted)
    : goal(std::move(wanted)) {
  State state = from, clamped(from.size()), seen(from.size());
  for (const auto [node, value] : condition) state[node] = value, clamped.set(node);
  // Depth first against the edges: a node is entered, and after its regulators left.
  std::vector<std::pair<Node, bool>> path;
  path.reserve(from.size());
  for (const Literal literal : goal) path.emplace_back(literal.node, false);
  while (!path.empty()) {
    const auto [node, leaving] = path.back();
    path.pop_back();
    const Function& function = network.functions[node];
    if (leaving) {
      const std::optional<bool> constant = constant_value(function);
      gates.push_back({node, constant ? Function(*constant) : function});
    } else if (!seen.test_set(node)) {
      start.push_back({node, state[node]});
      if (clamped[node] || function.empty()) continue;
      path.emplace_back(node, true);
      for (const Literal literal : function | std::views::join) path.emplace_back(literal.node, false);
    }
  }
}

void Batch::add(std::span<const Literal> clamps) {
  assert(size_ < batch_size);
  for (const auto [node, value] : clamps) {
    clamps_[node][value].set(size_);
    free_[node].reset(size_);
  }
  ++size_;
}

void Batch::clear() {
  std::ranges::fill(clamps_, std::array<Sets, 2>());
  std::ranges::fill(free_, ~Sets());
  size_ = 0;
}

Sets Batch::touching(std::span<const Node> nodes) const {
  Sets sets;
  for (const Node node : nodes) sets |= ~free_[node];
  return sets;
}

// The values that the function may give. With a regulator of both signs, it errs towards both.
inline std::array<Sets, 2> Batch::image(const Gate& gate) const {
  std::array<Sets, 2> gives{~Sets(), Sets()};
  for (const Term& term : gate.function) {
    Sets fires = ~Sets(), silent;
    for (const auto [node, value] : term) {
      fires &= may_[node][value];
      silent |= may_[node][!value];
    }
    gives[0] &= silent;
    gives[1] |= fires;
  }
  return gives;
}

void Batch::begin(const Circuit& circuit) {
  for (const auto [node, value] : circuit.start) {
    may_[node][!value] = clamps_[node][!value];
    may_[node][value] = ~clamps_[node][!value];
  }
}

Sets Batch::update(const Gate& gate, const Sets& sets) {
  const auto gives = image(gate);
  const Sets updated = sets & free_[gate.node] & (gives[0] ^ gives[1]);
  for (const bool value : {false, true})
    may_[gate.node][value] = (may_[gate.node][value] & ~updated) | (gives[value] & updated);
  return updated;
}

// To a trap space, which no path leaves.
void Batch::grow(const Circuit& circuit) {
  for (Sets grew = ~Sets(); grew.any();) {
    grew.reset();
    for (const Gate& gate : circuit.gates) {
      const auto gives = image(gate);
      for (const bool value : {false, true}) {
        const Sets more = gives[value] & free_[gate.node] & ~may_[gate.node][value];
        may_[gate.node][value] |= more;
        grew |= more;
      }
    }
  }
}

// A node has no value in an attractor that its function never gives there.
bool Batch::narrow(const Circuit& circuit) {
  Sets shrank;
  for (const Gate& gate : circuit.gates) {
    const auto gives = image(gate);
    for (const bool value : {false, true}) {
      const Sets lost = may_[gate.node][value] & free_[gate.node] & ~gives[value];
      may_[gate.node][value] ^= lost;
      shrank |= lost;
    }
  }
  return shrank.any();
}

// A node that keeps one value in an attractor has a function that gives no other.
void Batch::narrow_regulators(const Gate& gate) {
  const Sets off = free_[gate.node] & ~may_[gate.node][1], on = free_[gate.node] & ~may_[gate.node][0];
  const auto may_fire = [&](const Term& term) {
    Sets fires = on;
    for (const auto [node, value] : term) fires &= may_[node][value];
    return fires;
  };
  Sets one_term, two_terms;
  for (const Term& term : gate.function) {
    two_terms |= one_term & may_fire(term);
    one_term |= may_fire(term);
  }
  for (const Term& term : gate.function) {
    const Sets needed = may_fire(term) & ~two_terms;
    Sets one_brake, two_brakes;
    for (const auto [node, value] : term) {
      two_brakes |= one_brake & may_[node][!value];
      one_brake |= may_[node][!value];
    }
    for (const auto [node, value] : term) {
      may_[node][value] &= ~(off & may_[node][!value] & ~two_brakes);
      may_[node][!value] &= ~needed;
    }
  }
}

// Supposes that some attractor of the present trap space meets the goal, and returns the sets of `open` in
// which that leaves no node without a value. It sees through negative feedback, which never settles.
Sets Batch::refute(const Circuit& circuit, Sets open) {
  for (const auto [node, value] : circuit.goal) may_[node][!value].reset();
  for (bool shrank = true; shrank && open.any();) {
    for (const Gate& gate : circuit.gates | std::views::reverse) narrow_regulators(gate);
    shrank = narrow(circuit);
    for (const Literal literal : circuit.start) open &= may_[literal.node][0] | may_[literal.node][1];
  }
  return open;
}

// Follows the one synchronous path of each open set until it comes back to a marked state (Brent's method).
void Batch::orbit(const Circuit& circuit, Verdicts& verdicts) {
  constexpr std::size_t longest_cycle = 256;
  std::vector<Sets> next(circuit.gates.size());
  begin(circuit);
  for (std::size_t length = 1; length <= longest_cycle && verdicts.open.any(); length *= 2) {
    const Rails marked = may_;
    Sets missed;
    for (std::size_t step = 0; step < length && verdicts.open.any(); ++step) {
      for (const auto& [gate, on] : std::views::zip(circuit.gates, next))
        on = (image(gate)[1] & free_[gate.node]) | clamps_[gate.node][1];
      Sets back = verdicts.open;
      for (const auto& [gate, on] : std::views::zip(circuit.gates, next)) {
        may_[gate.node] = {~on, on};
        back &= ~(on ^ marked[gate.node][1]);
      }
      for (const auto [node, value] : circuit.goal) missed |= may_[node][!value];
      verdicts.works |= back & ~missed;
      verdicts.open &= ~back;
    }
  }
}

Verdicts Batch::trap(const Circuit& circuit, const Sets& sets) {
  grow(circuit);
  while (narrow(circuit));
  Verdicts verdicts{sets, sets};
  for (const auto [node, value] : circuit.goal) {
    verdicts.works &= ~may_[node][!value];
    verdicts.open &= may_[node][value];
  }
  verdicts.open &= ~verdicts.works;
  if (verdicts.open.any()) verdicts.open = refute(circuit, verdicts.open);
  return verdicts;
}

Verdicts Batch::judge(const Circuit& circuit, Semantics semantics) {
  begin(circuit);
  Verdicts verdicts = trap(circuit, ~Sets() >> (batch_size - size_));
  if (semantics == Semantics::synchronous) return orbit(circuit, verdicts), verdicts;

  // One path to a bad end is enough. Updating targets before their regulators lets brief pulses through.
  constexpr int sweeps = 4;
  for (const int backward_sweeps : {0, 2 * sweeps}) {
    if (verdicts.open.none()) break;
    begin(circuit);
    for (int sweep = 0; sweep < backward_sweeps; ++sweep)
      for (const Gate& gate : circuit.gates | std::views::reverse) update(gate, ~Sets());
    for (int sweep = 0; sweep < sweeps; ++sweep)
      for (const Gate& gate : circuit.gates) update(gate, ~Sets());
    grow(circuit);
    verdicts.open = refute(circuit, verdicts.open);
  }
  return verdicts;
}

State Batch::movable(const Circuit& circuit) {
  begin(circuit);
  grow(circuit);
  State moves(may_.size());
  for (const Gate& gate : circuit.gates) moves[gate.node] = may_[gate.node][0][0] && may_[gate.node][1][0];
  return moves;
}

}  // namespace boolfit::fate
