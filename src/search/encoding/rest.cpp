#include <algorithm>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {

RestEncoder::RestEncoder(Encoding& encoding) : Encoder(encoding) {
  if (starts_at_rest(timeline_.rest)) {
    for (const Node node : space_.order) {
      if (space_.input[node] || space_.regulators[node].empty()) continue;
      solver_->make_goal(traces().start(node));
      solver_->make_goal(~traces().start(node));
      solver_->insist_on(~traces().start(node));
    }
  }
  if (!ends_at_rest(timeline_.rest)) return;
  outcomes_.resize(instance_.problem.data.experiments.size() * space_.size());
}

Lit RestEncoder::lasts(Literal literal, std::uint32_t point) {
  const Node node = literal.node;
  if (space_.regulators[node].empty() || timeline_.cell(node, point).role == Timeline::Role::clamped)
    return traces().state(literal, point);
  auto& known = outcome(node, point).lasts;
  if (known[0] == unmade) {
    for (const bool value : {false, true}) {
      known[value] = encoding_->new_goal({Kind::outcome, pack({node, value}), point});
      solver_->make_goal(~known[value]);
    }
    solver_->add_clause({known[0], known[1]});
  }
  return known[literal.value];
}

Lit RestEncoder::gives(Literal literal, std::uint32_t point, bool surely) {
  Lit& known = outcome(literal.node, point).gives[surely][literal.value];
  if (known == unmade) {
    const Moment moment{surely ? Moment::surely : Moment::possibly, point};
    known = encoding_->new_goal({Kind::gives, pack(literal), moment.pack()});
  }
  return known;
}

Lit RestEncoder::at_least(const Timeline::Plateau& plateau, Fate fate) {
  if (fate == Fate::leaves) return Lit::yes;
  return fate == Fate::stays ? stays(plateau.reads, plateau.point) : lasts(plateau.reads, plateau.point);
}

Fate RestEncoder::fate(const Timeline::Plateau& plateau) {
  for (const Fate fate : {Fate::stays, Fate::wavers})
    if (solver_->is_true(at_least(plateau, fate))) return fate;
  return Fate::leaves;
}

Lit RestEncoder::sees(Moment moment, Node target, Literal regulator) {
  switch (moment.kind) {
    case Moment::rest:
      return with_value(traces().start(regulator.node), regulator.value);
    case Moment::surely:
      return stays(regulator, moment.index);
    case Moment::possibly:
      return lasts(regulator, moment.index);
    default: {
      const Cofactor cofactor = cofactors_[moment.index];
      const Mask own = space_.mask(target, {regulator}), binate = space_.binate[target];
      if (own & (binate | binate << 1)) return with_value(Lit::yes, own & cofactor.values);
      return sees(cofactor.moment, target, regulator);
    }
  }
}

void RestEncoder::unfold_outcome(Lit goal, Literal literal, std::uint32_t point) {
  const bool fixed = !positive(goal);
  if (fixed) literal = !literal;
  encoding_->departures.link(goal, literal, point);
  const Lit given = gives(literal, point, fixed), anyway = fixed ? Lit::no : stays(literal, point);
  solver_->entail(goal, {anyway, given, ~functions().has_function(literal.node)});
  solver_->require(goal, {anyway, given, traces().state(literal, point)});
}

void RestEncoder::unfold_gives(Lit goal, Literal literal, Moment moment) {
  const Node node = literal.node;
  const Mask binate = space_.binate[node];
  if (!binate) return functions().require_value(goal, node, moment, literal.value);
  std::vector<Lit> ways;
  for (Mask ones = binate;; ones = (ones - 1) & binate) {
    const Cofactor cofactor{moment, (binate & ~ones) | ones << 1};
    const Lit way = ways.emplace_back(encoding_->new_literal());
    cofactors_.push_back(cofactor);
    functions().require_value(
        way, node, {Moment::cofactor, static_cast<std::uint32_t>(cofactors_.size() - 1)}, literal.value);
    std::vector<Lit> excuses{way};
    for_each_bit(cofactor.values, [&](std::uint32_t i) {
      const Lit present = lasts(space_.regulators[node][i], moment.index);
      if (moment.kind == Moment::possibly) solver_->require(way, {present});
      excuses.push_back(~present);
    });
    if (moment.kind == Moment::surely) solver_->require(goal, excuses);
    if (!ones) break;
  }
  if (moment.kind == Moment::possibly) solver_->require(goal, ways);
  solver_->entail(goal, {functions().has_function(node)});
}

void RestEncoder::unfold(Lit goal) {
  const auto [kind, subject, when] = encoding_->meaning(goal);
  if (kind == Kind::start) {
    const Lit agrees = encoding_->new_literal();
    functions().require_value(agrees, subject, {Moment::rest, 0}, positive(goal));
    solver_->entail(goal, {agrees, ~functions().has_function(subject)});
  } else if (kind == Kind::outcome) {
    unfold_outcome(goal, unpack_literal(subject), when);
  } else {
    unfold_gives(goal, unpack_literal(subject), Moment::unpack(when));
  }
}

}  // namespace boolfit::search
