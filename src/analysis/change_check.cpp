#include "analysis/change_check.hpp"

#include <algorithm>

#include "io/names.hpp"

namespace boolfit {

ChangeCheck::ChangeCheck(const FitOptions& options) : options_(options) {
  options_.factor = FitOptions().factor;
  options_.threads = 1;
}

std::optional<bool> ChangeCheck::can_change(const Network& network, const State& start, const State& movable,
                                            Node node) {
  Cone cone;
  std::vector<Node> members{node};
  std::map<Node, Node> renumbered{{node, 0}};
  const auto never = [&](Literal literal) {
    return !movable[literal.node] && start[literal.node] != literal.value;
  };
  for (std::size_t i = 0; i < members.size(); ++i) {
    cone.second.push_back(start[members[i]]);
    Function& function = cone.first.emplace_back();
    if (!movable[members[i]]) continue;
    for (Term term : network.functions[members[i]]) {
      // A term that never holds needs none of its other regulators.
      if (const auto blocker = std::ranges::find_if(term, never); blocker != term.end()) term = {*blocker};
      for (Literal& literal : term) {
        const auto [entry, added] = renumbered.try_emplace(literal.node, members.size());
        if (added) members.push_back(literal.node);
        literal.node = entry->second;
      }
      sort_unique(term);
      function.push_back(std::move(term));
    }
    sort_unique(function);
  }
  constexpr std::size_t max_answers = 20'000;
  if (answers_.size() > max_answers) answers_.clear();
  const auto [entry, added] = answers_.try_emplace(std::move(cone));
  if (added) entry->second = search(entry->first);
  return entry->second;
}

// Reachability as a fit: the start is dear to contradict and the change is cheap, so the weight is 0 or 1.
std::optional<bool> ChangeCheck::search(const Cone& cone) const {
  const auto& [functions, start] = cone;
  Problem problem;
  TimePoint before{0, {}};
  for (Node node = 0; node < start.size(); ++node) {
    problem.data.readouts.push_back(problem.pkn.add_node(std::to_string(node)));
    before.measurements.push_back({node, start[node] ? 1.0 : 0.0});
  }
  const TimePoint after{1, {{0, start[0] ? 0.49 : 0.5}}};
  problem.data.experiments = {{"", {}, {before, after}}};
  Family family(start.size());
  family.add(Network{functions});
  const Fit answer = fit(problem, family, options_).front();
  if (!answer.weight && answer.bound == 0) return std::nullopt;
  return answer.weight == 0;
}

}  // namespace boolfit
