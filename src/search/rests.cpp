#include "search/rests.hpp"

#include <algorithm>

#include "boolfit/model/rest.hpp"

namespace boolfit::search {

using Kind = Meaning::Kind;

Rests::Rests(const Setting& setting) : Events(setting) {
  if (starts_at_rest(timeline_.rest)) {
    for (const Node node : space_.order) {
      if (space_.input[node] || space_.regulators[node].empty()) continue;
      make_goal(start(node));
      make_goal(~start(node));
      insist_on(~start(node));
    }
  }
  if (!ends_at_rest(timeline_.rest)) return;
  outcomes_.resize(setting.problem.data.experiments.size() * space_.size());
  for (const Timeline::Plateau& plateau : timeline_.plateaus) {
    insist_on(stays(plateau.reads, plateau.point));
    insist_on(lasts(plateau.reads, plateau.point));
  }
}

Lit Rests::lasts(Literal literal, std::uint32_t point) {
  const Node node = literal.node;
  if (space_.regulators[node].empty() || timeline_.cell(node, point).role == Timeline::Role::clamped)
    return state(literal, point);
  auto& known = outcome(node, point).lasts;
  if (known[0] == unmade) {
    for (const bool value : {false, true}) {
      known[value] = new_goal({Kind::outcome, pack({node, value}), point});
      make_goal(~known[value]);
    }
    add_clause({known[0], known[1]});
  }
  return known[literal.value];
}

Lit Rests::gives(Literal literal, std::uint32_t point, bool surely) {
  Lit& known = outcome(literal.node, point).gives[surely][literal.value];
  if (known == unmade) {
    const Moment moment{surely ? Moment::surely : Moment::possibly, point};
    known = new_goal({Kind::gives, pack(literal), moment.pack()});
  }
  return known;
}

Lit Rests::at_least(const Timeline::Plateau& plateau, Fate fate) {
  if (fate == Fate::leaves) return Lit::yes;
  return fate == Fate::stays ? stays(plateau.reads, plateau.point) : lasts(plateau.reads, plateau.point);
}

Fate Rests::fate(const Timeline::Plateau& plateau) {
  for (const Fate fate : {Fate::stays, Fate::wavers})
    if (is_true(at_least(plateau, fate))) return fate;
  return Fate::leaves;
}

// A plateau's measurements share their outcome, so it is charged once, for all of them. A trace that misses
// one pays what the outcome has not.
std::vector<std::pair<Lit, Weight>> Rests::payments() {
  std::vector<std::pair<Lit, Weight>> result;
  for (const auto& [reads, point, payment, plateau] : timeline_.observations) {
    const Lit matched = state(reads, point);
    if (!plateau) {
      result.emplace_back(~matched, payment);
      continue;
    }
    const Weight wavering = open_payment(payment, setting_.options.factor);
    const Lit fixed = at_least(timeline_.plateaus[*plateau], Fate::stays),
              present = at_least(timeline_.plateaus[*plateau], Fate::wavers);
    result.emplace_back(~fixed, wavering);
    result.emplace_back(~present, payment - wavering);
    add_clause({matched, ~fixed, result.emplace_back(new_literal(), payment).first});
    if (fixed != present)
      add_clause({matched, fixed, ~present, result.emplace_back(new_literal(), payment - wavering).first});
  }
  return result;
}

Lit Rests::sees(Moment moment, Node target, Literal regulator) {
  switch (moment.kind) {
    case Moment::rest:
      return with_value(start(regulator.node), regulator.value);
    case Moment::surely:
      return stays(regulator, moment.index);
    case Moment::possibly:
      return lasts(regulator, moment.index);
    case Moment::cofactor: {
      const Cofactor cofactor = cofactors_[moment.index];
      const Mask own = space_.mask(target, {regulator}), binate = space_.binate[target];
      if (own & (binate | binate << 1)) return with_value(Lit::yes, own & cofactor.values);
      return sees(cofactor.moment, target, regulator);
    }
    default:
      return Events::sees(moment, target, regulator);
  }
}

void Rests::unfold_outcome(Lit goal, Literal literal, std::uint32_t point) {
  const bool fixed = !positive(goal);
  if (fixed) literal = !literal;
  const Lit given = gives(literal, point, fixed), anyway = fixed ? Lit::no : stays(literal, point);
  entail(goal, {anyway, given, ~has_function(literal.node)});
  require(goal, {anyway, given, state(literal, point)});
}

void Rests::unfold_gives(Lit goal, Literal literal, Moment moment) {
  const Node node = literal.node;
  const Mask binate = space_.binate[node];
  if (!binate) return require_value(goal, node, moment, literal.value);
  std::vector<Lit> ways;
  for (Mask ones = binate;; ones = (ones - 1) & binate) {
    const Cofactor cofactor{moment, (binate & ~ones) | ones << 1};
    const Lit way = ways.emplace_back(new_literal());
    cofactors_.push_back(cofactor);
    require_value(way, node, {Moment::cofactor, static_cast<std::uint32_t>(cofactors_.size() - 1)},
                  literal.value);
    std::vector<Lit> excuses{way};
    for_each_bit(cofactor.values, [&](std::uint32_t i) {
      const Lit present = lasts(space_.regulators[node][i], moment.index);
      if (moment.kind == Moment::possibly) require(way, {present});
      excuses.push_back(~present);
    });
    if (moment.kind == Moment::surely) require(goal, excuses);
    if (!ones) break;
  }
  if (moment.kind == Moment::possibly) require(goal, ways);
  entail(goal, {has_function(node)});
}

bool Rests::unfold(Lit goal) {
  const auto [kind, subject, when] = meaning(goal);
  if (kind == Kind::start) {
    const Lit agrees = new_literal();
    require_value(agrees, subject, {Moment::rest, 0}, positive(goal));
    entail(goal, {agrees, ~has_function(subject)});
  } else if (kind == Kind::outcome) {
    unfold_outcome(goal, unpack_literal(subject), when);
  } else if (kind == Kind::gives) {
    unfold_gives(goal, unpack_literal(subject), Moment::unpack(when));
  } else {
    return Events::unfold(goal);
  }
  return true;
}

}  // namespace boolfit::search
