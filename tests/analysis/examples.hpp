#pragma once

#include <algorithm>
#include <set>

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/analysis/ensemble.hpp"

namespace boolfit::examples {

inline Pkn named(std::initializer_list<const char*> names) {
  Pkn pkn;
  for (const char* name : names) pkn.add_node(name);
  return pkn;
}

/// Node 0 is a stimulus; the others may have any regulators.
inline Pkn complete_pkn(Node size) {
  Pkn pkn;
  for (Node node = 0; node < size; ++node) pkn.add_node("n" + std::to_string(node));
  for (Node target = 1; target < size; ++target)
    for (Node source = 0; source < size; ++source)
      for (const bool sign : {false, true}) pkn.add_edge({source, sign}, target);
  return pkn;
}

inline Network any_network(Node size, Random& random) {
  Network network{std::vector<Function>(size)};
  for (Node node = 1; node < size; ++node) {
    std::set<Term> terms;
    for (std::size_t left = random.below(3); left; --left) {
      Term term;
      for (const std::size_t source : random.choose(1 + random.below(3), size))
        term.push_back({static_cast<Node>(source), random.chance(0.6)});
      terms.insert(term);
    }
    network.functions[node].assign(terms.begin(), terms.end());
  }
  return network;
}

inline Ensemble ensemble_of(const std::vector<Network>& networks, const State& start) {
  Ensemble ensemble;
  ensemble.networks = Family(start.size());
  for (const Network& network : networks) {
    ensemble.rows.push_back(ensemble.networks.size());
    ensemble.networks.add(network);
    ensemble.starts.push_back(start);
  }
  return ensemble;
}

inline Experiment timed(Experiment condition, std::initializer_list<double> times) {
  for (const double time : times) condition.points.push_back({time, {}});
  return condition;
}

/// By plain search, with a state as the bits of a number.
inline std::set<unsigned> reachable(const Network& network, const Experiment& condition, unsigned start,
                                    Semantics semantics) {
  const Node size = network.functions.size();
  for (const auto [node, value] : condition.clamps) start = (start & ~(1U << node)) | unsigned{value} << node;
  std::set<unsigned> seen{start};
  for (std::vector<unsigned> waiting{start}; !waiting.empty();) {
    const unsigned state = waiting.back();
    waiting.pop_back();
    const State values(size, state);
    unsigned unstable = 0;
    for (Node node = 0; node < size; ++node)
      if (!condition.clamp(node) && network.next(node, values) != values[node]) unstable |= 1U << node;
    for (unsigned flips = unstable; flips; flips = (flips - 1) & unstable) {
      if (semantics == Semantics::asynchronous && (flips & (flips - 1))) continue;
      if (semantics == Semantics::synchronous && flips != unstable) continue;
      if (seen.insert(state ^ flips).second) waiting.push_back(state ^ flips);
    }
  }
  return seen;
}

}  // namespace boolfit::examples
