#include "search/encoding/encoding.hpp"

namespace boolfit::search {

DepartureEncoder::DepartureEncoder(Encoding& encoding) : Encoder(encoding) {
  if (starts_at_rest(timeline_.rest) && space_.admissible && instance_.tuning().departures)
    courses_.resize(instance_.problem.data.experiments.size() * space_.size());
}

void DepartureEncoder::link(Lit goal, Literal gives, std::uint32_t point) {
  if (courses_.empty() || !space_.readout[gives.node]) return;
  // No point is dropped under a rest rule.
  const std::uint32_t first = point - timeline_.points[point].index;
  solver_->entail(goal, {traces().state(gives, first), departs(gives, first)});
}

Lit DepartureEncoder::departs(Literal gives, std::uint32_t first) {
  const auto [role, value] = timeline_.cell(gives.node, first);
  if (role == Timeline::Role::control) return Lit::yes;
  const Lit rests_otherwise = with_value(traces().start(gives.node), !gives.value);
  if (role == Timeline::Role::clamped) return value == gives.value ? rests_otherwise : Lit::no;
  if (solver_->never(functions().has_function(gives.node)) || solver_->never(rests_otherwise)) return Lit::no;
  Lit& known = course(gives.node, first).departs[gives.value];
  if (known == unmade) {
    known = encoding_->new_goal({Kind::departure, pack(gives), first});
    solver_->entail(known, {rests_otherwise});
  }
  return known;
}

Lit DepartureEncoder::sees(Moment moment, Literal regulator) {
  const Lit at_start = traces().state(regulator, moment.index);
  if (timeline_.cell(regulator.node, moment.index).role == Timeline::Role::clamped) return at_start;
  const Lit later = departs(regulator, moment.index);
  if (later == Lit::no) return at_start;
  Lit& known = course(regulator.node, moment.index).visits[regulator.value];
  if (known == unmade) {
    known = encoding_->new_literal({Kind::visit, pack(regulator), moment.index});
    solver_->require(known, {at_start, later});
  }
  return known;
}

void DepartureEncoder::require_cause(Lit goal, Literal gives, std::uint32_t first) {
  const Node node = gives.node;
  std::vector<Lit> causes;
  for (std::uint32_t i = 0; i < space_.regulators[node].size(); ++i) {
    const auto [regulator, sign] = space_.regulators[node][i];
    const Lit edge = regulator == node ? Lit::no : functions().has_edge(node, i);
    const Lit moved = solver_->never(edge) ? Lit::no : departs({regulator, sign == gives.value}, first);
    if (solver_->never(moved)) continue;
    causes.push_back(encoding_->through_edge(edge, moved, {Kind::cause, variable(goal), i}));
  }
  solver_->require(goal, causes);
}

void DepartureEncoder::unfold(Lit goal) {
  const auto [kind, subject, first] = encoding_->meaning(goal);
  const Literal gives = unpack_literal(subject);
  // A stimulus rests at 0 whatever its function gives. With one regulator, the function's value says it all.
  if (!space_.input[gives.node] && space_.regulators[gives.node].size() > 1)
    require_cause(goal, gives, first);
  functions().require_value(goal, gives.node, {Moment::departure, first}, gives.value);
}

}  // namespace boolfit::search
