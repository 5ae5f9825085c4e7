#include "search/encoding/encoding.hpp"

namespace boolfit::search {

using Role = Timeline::Role;

TraceEncoder::TraceEncoder(Encoding& encoding)
    : Encoder(encoding),
      starts_(space_.size(), unmade),
      cells_(timeline_.cells.size()),
      active_(timeline_.points.size(), unmade) {
  for (const auto [node, value] : timeline_.resting_inputs) starts_[node] = with_value(Lit::yes, value);
  for (const Node node : space_.order) {
    for (std::uint32_t point = 0; point < timeline_.points.size(); ++point) {
      const auto [role, value] = timeline_.cell(node, point);
      // Meta-states hold both values of a control node anyway.
      const bool given = role == Role::firm || (role == Role::control && instance_.has_events());
      if (!given || timeline_.points[point].first || state({node, value}, point - 1) == Lit::yes) continue;
      anchors_.push_back(with_value(encoding_->new_literal({Meaning::Kind::value, node, point}), value));
      solver_->make_goal(anchors_.back());
      solver_->add_clause({anchors_.back()});
    }
  }
}

Lit TraceEncoder::start(Node node) {
  if (starts_[node] == unmade) starts_[node] = encoding_->new_literal({Meaning::Kind::start, node});
  return starts_[node];
}

Lit TraceEncoder::state(Node node, std::uint32_t point) {
  Lit& known = cell(node, point).state;
  if (known != unmade) return known;
  const auto [role, value] = timeline_.cell(node, point);
  if (role >= Role::firm) return known = with_value(Lit::yes, value);
  const bool first = timeline_.points[point].first;
  if (timeline_.shares_start(node, point)) return known = start(node);
  known = encoding_->new_literal({Meaning::Kind::value, node, point});
  if (!first) solver_->make_goal(known), solver_->make_goal(~known);
  return known;
}

std::optional<bool> TraceEncoder::known_state(Node node, std::uint32_t point) const {
  const auto [role, value] = timeline_.cell(node, point);
  if (role >= Role::firm) return value;
  const Lit lit = timeline_.shares_start(node, point) ? starts_[node] : cell(node, point).state;
  if (lit == unmade || solver_->is_true(lit) == solver_->is_false(lit)) return std::nullopt;
  return solver_->is_true(lit);
}

State TraceEncoder::shared_start() const {
  State state;
  for (const Lit start : starts_) state.push_back(start != unmade && solver_->is_true(start));
  return state;
}

std::vector<State> TraceEncoder::first_states() const {
  std::vector<State> states;
  for (std::uint32_t point = 0; point < timeline_.points.size(); ++point) {
    if (!timeline_.points[point].first) continue;
    State& start = states.emplace_back(space_.size());
    for (Node node = 0; node < space_.size(); ++node)
      if (known_state(node, point) == true) start.set(node);
  }
  return states;
}

bool TraceEncoder::switches(Node node, std::uint32_t step) const {
  const auto [role, value] = timeline_.cell(node, step);
  return role == Role::control && value != timeline_.cell(node, step + 1).value;
}

bool TraceEncoder::may_take(Literal literal, std::uint32_t step) const {
  return (timeline_.moves[literal.node][literal.value][step] &&
          !solver_->never(functions().has_function(literal.node))) ||
         switches(literal.node, step);
}

// Reachability is transitive, so a state that matches one point of a run of equal ones may as well stand at
// all.
Lit TraceEncoder::active(std::uint32_t step) {
  if (!timeline_.points[step + 1].repeats || instance_.every_trace) return Lit::yes;
  while (timeline_.points[step].repeats) --step;

  if (active_[step] == unmade) active_[step] = encoding_->new_goal({Meaning::Kind::active, 0, step});
  return active_[step];
}

Lit TraceEncoder::yields(Literal literal, std::uint32_t step) {
  Lit& known = cell(literal.node, step).changes[literal.value];
  if (known == unmade)
    known =
        may_take(literal, step) ? encoding_->new_goal({Meaning::Kind::yields, pack(literal), step}) : Lit::no;
  return known;
}

Lit TraceEncoder::holds(Literal literal, std::uint32_t step) {
  Lit& known = cell(literal.node, step).holds[literal.value];
  if (known != unmade) return known;
  const Lit at_start = state(literal, step);
  if (at_start == Lit::yes || !may_take(literal, step)) return known = at_start;
  if (timeline_.cell(literal.node, step).role == Role::control) return known = Lit::yes;
  known = encoding_->new_goal({Meaning::Kind::holds, pack(literal), step});
  solver_->hint(known, at_start);
  return known;
}

// A function that uses a regulator with both signs must be 0 at one state, where the regulator has one value.
Lit TraceEncoder::corner_value(std::uint32_t corner, Literal regulator) {
  if (!corner_values_.contains({corner, regulator})) {
    const Lit one = encoding_->new_literal(), other = encoding_->new_literal();
    solver_->require(one, {holds(regulator, corners_[corner])});
    solver_->require(other, {holds(!regulator, corners_[corner])});
    solver_->add_clause({~one, ~other});
    corner_values_[{corner, regulator}] = one;
    corner_values_[{corner, !regulator}] = other;
  }
  return corner_values_[{corner, regulator}];
}

Lit TraceEncoder::sees(Moment moment, Literal regulator) {
  return moment.kind == Moment::step ? holds(regulator, moment.index) : corner_value(moment.index, regulator);
}

void TraceEncoder::unfold(Lit goal) {
  const auto [kind, subject, when] = encoding_->meaning(goal);
  const Literal literal = unpack_literal(subject);
  switch (kind) {
    case Meaning::Kind::value: {
      const Literal taken{subject, positive(goal)};
      encoding_->departures.link(goal, taken, when);
      solver_->require(goal, {state(taken, when - 1), encoding_->change(taken, when - 1)});
      break;
    }
    case Meaning::Kind::holds:
      solver_->require(goal, {state(literal, when), encoding_->change(literal, when)});
      // A value that neither end of the step has must be given up again.
      solver_->entail(goal,
                      {state(literal, when), state(literal, when + 1), encoding_->change(!literal, when)});
      break;
    case Meaning::Kind::yields:
      solver_->entail(goal, {active(when)});
      if (space_.admissible || !space_.twins[literal.node]) {
        functions().require_value(goal, literal.node, {Moment::step, when}, literal.value);
      } else {
        corners_.push_back(when);
        functions().require_value(goal, literal.node,
                                  {Moment::corner, static_cast<std::uint32_t>(corners_.size() - 1)},
                                  literal.value);
      }
      break;
    case Meaning::Kind::active:
      for (auto point = when;
           point < timeline_.points.size() && (point == when || timeline_.points[point].repeats); ++point) {
        std::vector<Lit> errors;
        for (const Node node : instance_.problem.data.readouts)
          if (const auto [role, value] = timeline_.cell(node, point); role == Role::measured)
            errors.push_back(state({node, !value}, point));
        solver_->entail(goal, errors);
      }
      break;
    default:
      assert(!"not a goal of a trace");
  }
}

}  // namespace boolfit::search
