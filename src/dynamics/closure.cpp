#include "boolfit/dynamics/closure.hpp"

#include <numeric>
#include <utility>

namespace boolfit {

MetaStates possible_moves(const std::vector<std::vector<Literal>>& regulators, const MetaStates& starts,
                          const MetaStates& ends, const std::vector<Steps>& clamped) {
  const auto nodes = static_cast<Node>(regulators.size());
  std::vector<std::vector<Node>> targets(nodes);
  for (Node node = 0; node < nodes; ++node)
    for (const Literal regulator : regulators[node]) targets[regulator.node].push_back(node);

  std::vector<Steps> frozen = clamped;
  MetaStates moves = starts;
  for (bool froze = true; froze;) {
    MetaStates held = starts;
    std::vector<Node> pending(nodes);
    std::iota(pending.begin(), pending.end(), 0);
    std::vector<char> waiting(nodes, 1);
    for (std::size_t next = 0; next < pending.size(); ++next) {
      const Node node = pending[next];
      waiting[node] = 0;
      for (const bool value : {false, true}) {
        // One literal is enough for the most permissive function, whichever value it is to give.
        Steps& move = moves[node][value].reset();
        for (const Literal regulator : regulators[node])
          move |= held[regulator.node][regulator.value == value];
        move -= frozen[node];
        if (move.is_subset_of(held[node][value])) continue;
        held[node][value] |= move;
        for (const Node target : targets[node])
          if (!std::exchange(waiting[target], 1)) pending.push_back(target);
      }
    }
    // A node that must end as it starts may leave its value only if it can come back.
    froze = false;
    Steps stranded;
    for (Node node = 0; node < nodes; ++node) {
      for (const bool value : {false, true}) {
        stranded = moves[node][value];
        stranded -= starts[node][value];
        stranded -= ends[node][value];
        stranded -= moves[node][!value];
        frozen[node] |= stranded;
        froze = froze || stranded.any();
      }
    }
  }
  return moves;
}

}  // namespace boolfit
