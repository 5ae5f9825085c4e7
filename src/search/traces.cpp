#include "search/traces.hpp"

namespace boolfit::search {

using Role = Timeline::Role;

Traces::Traces(const Setting& setting)
    : Functions(setting),
      timeline_(setting.timeline),
      starts_(space_.size(), unmade),
      cells_(timeline_.cells.size()),
      active_(timeline_.points.size(), unmade) {
  add_fixpoints();
  for (const auto [node, value] : timeline_.resting_inputs) starts_[node] = with_value(Lit::yes, value);
  for (const Timeline::Observation& seen : timeline_.observations) insist_on(state(seen.reads, seen.point));
  for (const Node node : space_.order) {
    for (std::uint32_t point = 0; point < timeline_.points.size(); ++point) {
      const auto [role, value] = timeline_.cell(node, point);
      // Meta-states hold both values of a control node anyway.
      const bool given = role == Role::firm || (role == Role::control && setting.has_events());
      if (!given || timeline_.points[point].first || state({node, value}, point - 1) == Lit::yes) continue;
      anchors_.push_back(with_value(new_literal({Meaning::Kind::value, node, point}), value));
      make_goal(anchors_.back());
      add_clause({anchors_.back()});
    }
  }
}

Lit Traces::start(Node node) {
  if (starts_[node] == unmade) starts_[node] = new_literal({Meaning::Kind::start, node});
  return starts_[node];
}

Lit Traces::state(Node node, std::uint32_t point) {
  Lit& known = cell(node, point).state;
  if (known != unmade) return known;
  const auto [role, value] = timeline_.cell(node, point);
  if (role >= Role::firm) return known = with_value(Lit::yes, value);
  const bool first = timeline_.points[point].first;
  if (timeline_.shares_start(node, point)) return known = start(node);
  known = new_literal({Meaning::Kind::value, node, point});
  if (!first) make_goal(known), make_goal(~known);
  return known;
}

std::optional<bool> Traces::known_state(Node node, std::uint32_t point) const {
  const auto [role, value] = timeline_.cell(node, point);
  if (role >= Role::firm) return value;
  const Lit lit = timeline_.shares_start(node, point) ? starts_[node] : cell(node, point).state;
  if (lit == unmade || is_true(lit) == is_false(lit)) return std::nullopt;
  return is_true(lit);
}

bool Traces::switches(Node node, std::uint32_t step) const {
  const auto [role, value] = timeline_.cell(node, step);
  return role == Role::control && value != timeline_.cell(node, step + 1).value;
}

bool Traces::may_take(Literal literal, std::uint32_t step) const {
  return (timeline_.moves[literal.node][literal.value][step] && !never(has_function(literal.node))) ||
         switches(literal.node, step);
}

// Reachability is transitive, so a state that matches one point of a run of equal ones may as well stand at
// all.
Lit Traces::active(std::uint32_t step) {
  if (!timeline_.points[step + 1].repeats || setting_.every_trace) return Lit::yes;
  while (timeline_.points[step].repeats) --step;

  if (active_[step] == unmade) active_[step] = new_goal({Meaning::Kind::active, 0, step});
  return active_[step];
}

Lit Traces::change(Literal literal, std::uint32_t step) {
  Lit& known = cell(literal.node, step).changes[literal.value];
  if (known == unmade)
    known = may_take(literal, step) ? new_goal({Meaning::Kind::yields, pack(literal), step}) : Lit::no;
  return known;
}

Lit Traces::holds(Literal literal, std::uint32_t step) {
  Lit& known = cell(literal.node, step).holds[literal.value];
  if (known != unmade) return known;
  const Lit at_start = state(literal, step);
  if (at_start == Lit::yes || !may_take(literal, step)) return known = at_start;
  if (timeline_.cell(literal.node, step).role == Role::control) return known = Lit::yes;
  known = new_goal({Meaning::Kind::holds, pack(literal), step});
  hint(known, at_start);
  return known;
}

// A function that uses a regulator with both signs must be 0 at one state, where the regulator has one value.
Lit Traces::corner_value(std::uint32_t corner, Literal regulator) {
  if (!corner_values_.contains({corner, regulator})) {
    const Lit one = new_literal(), other = new_literal();
    require(one, {holds(regulator, corners_[corner])});
    require(other, {holds(!regulator, corners_[corner])});
    add_clause({~one, ~other});
    corner_values_[{corner, regulator}] = one;
    corner_values_[{corner, !regulator}] = other;
  }
  return corner_values_[{corner, regulator}];
}

Lit Traces::sees(Moment moment, Node /*target*/, Literal regulator) {
  if (moment.kind == Moment::step) return holds(regulator, moment.index);
  if (moment.kind == Moment::corner) return corner_value(moment.index, regulator);
  return with_value(steady(regulator.node, moment.index), regulator.value);
}

Lit Traces::steady(Node node, std::uint32_t fixpoint) { return steady_[fixpoint * space_.size() + node]; }

void Traces::add_fixpoints() {
  const auto& fixpoints = setting_.problem.constraints.fixpoints;
  for (std::uint32_t fixpoint = 0; fixpoint < fixpoints.size(); ++fixpoint) {
    for (Node node = 0; node < space_.size(); ++node) {
      if (fixpoint == 0) shared_steady_.push_back(new_literal());
      steady_.push_back(new_goal({Meaning::Kind::steady, node, fixpoint}));
      make_goal(~steady_.back());
      insist_on(steady_.back());
    }
    for (const auto& [node, value] : fixpoints[fixpoint])
      add_clause({with_value(steady(node, fixpoint), value)});
  }
}

void Traces::unfold_steady(Lit goal, Node node, std::uint32_t fixpoint) {
  const Lit agrees = new_literal();
  require_value(agrees, node, {Moment::fixpoint, fixpoint}, positive(goal));
  entail(goal, {~has_function(node), agrees});
  if (!space_.input[node])
    entail(goal, {with_value(shared_steady_[node], positive(goal)), has_function(node)});
}

bool Traces::unfold(Lit goal) {
  const auto [kind, subject, when] = meaning(goal);
  const Literal literal = unpack_literal(subject);
  switch (kind) {
    case Meaning::Kind::value: {
      const Literal taken{subject, positive(goal)};
      require(goal, {state(taken, when - 1), change(taken, when - 1)});
      break;
    }
    case Meaning::Kind::holds:
      require(goal, {state(literal, when), change(literal, when)});
      // A value that neither end of the step has must be given up again.
      entail(goal, {state(literal, when), state(literal, when + 1), change(!literal, when)});
      break;
    case Meaning::Kind::yields:
      entail(goal, {active(when)});
      if (space_.admissible || !space_.twins[literal.node]) {
        require_value(goal, literal.node, {Moment::step, when}, literal.value);
      } else {
        corners_.push_back(when);
        require_value(goal, literal.node, {Moment::corner, static_cast<std::uint32_t>(corners_.size() - 1)},
                      literal.value);
      }
      break;
    case Meaning::Kind::active:
      for (auto point = when;
           point < timeline_.points.size() && (point == when || timeline_.points[point].repeats); ++point) {
        std::vector<Lit> errors;
        for (const Node node : setting_.problem.data.readouts)
          if (const auto [role, value] = timeline_.cell(node, point); role == Role::measured)
            errors.push_back(state({node, !value}, point));
        entail(goal, errors);
      }
      break;
    case Meaning::Kind::steady:
      unfold_steady(goal, subject, when);
      break;
    default:
      return Functions::unfold(goal);
  }
  return true;
}

}  // namespace boolfit::search
