#pragma once

#include "boolfit/model/semantics.hpp"
#include "boolfit/model/witness.hpp"

namespace boolfit {

/// The smallest trap space around a state: the state with the `open` nodes at both values.
struct TrapSpace {
  /// Nodes that have no function, or are `frozen`, keep their values.
  TrapSpace(const Network& network, State around, const State& frozen);

  bool has(Literal literal) const { return open[literal.node] || state[literal.node] == literal.value; }
  bool fixes(Literal literal) const { return !open[literal.node] && state[literal.node] == literal.value; }

  State state, open;
  /// The open nodes whose functions cannot give their value back. It is an outcome only if there are none.
  std::vector<Node> leaving;
};

/// Updates the nodes that leave their values for good until `ending` is an outcome, and fills in `open`.
void settle(Ending& ending, const Network& network, const State& frozen, Semantics semantics);

}  // namespace boolfit
