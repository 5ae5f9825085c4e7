#include <array>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {

TurnEncoder::TurnEncoder(Encoding& encoding) : Encoder(encoding) {
  if (!instance_.has_events() || !instance_.tuning().most_turns) return;
  for (const auto& [first, last] : timeline_.spans) {
    for (const Node readout : instance_.problem.data.readouts) count_measured_turns(readout, first, last);
  }
}

void TurnEncoder::count_measured_turns(Node readout, std::uint32_t first, std::uint32_t last) {
  // Events settle fewer turns quickly by themselves. The cost of counting grows with the square of the turns.
  const auto few_turns = static_cast<std::uint32_t>(instance_.tuning().fewest_turns);
  const std::size_t most_turns = instance_.tuning().most_turns;
  // The first runs of equal readings, each with the literals that match one of them.
  std::vector<std::pair<bool, std::vector<Lit>>> runs;
  for (std::uint32_t point = first; point <= last && runs.size() <= 2 * most_turns; ++point) {
    const auto [role, value] = timeline_.cell(readout, point);
    if (role != Timeline::Role::firm && role != Timeline::Role::measured) continue;
    if (runs.empty() || runs.back().first != value) runs.emplace_back().first = value;
    runs.back().second.push_back(traces().state({readout, value}, point));
  }
  if (runs.size() <= few_turns) return;
  // By last value and length: the trace so far matches readings that alternate like that.
  std::array<std::vector<Lit>, 2> zigzags{{{Lit::yes}, {Lit::yes}}};
  for (const auto& [value, matches] : runs) {
    const Lit matched = matches.size() == 1 ? matches[0] : encoding_->new_literal();
    if (matches.size() > 1)
      for (const Lit match : matches) solver_->add_clause({~match, matched});
    const std::vector<Lit>& shorter = zigzags[!value];
    std::vector<Lit>& longer = zigzags[value];
    longer.resize(std::min<std::size_t>(shorter.size(), most_turns + 1) + 1, Lit::no);
    for (std::size_t length = 1; length < longer.size(); ++length) {
      const Lit before = longer[length];
      if (solver_->always(before)) continue;
      longer[length] = encoding_->new_literal();
      solver_->add_clause({~before, longer[length]});
      solver_->add_clause({~matched, ~shorter[length - 1], longer[length]});
    }
  }
  for (const bool value : {false, true}) {
    for (std::uint32_t length = few_turns + 1; length < zigzags[value].size(); ++length) {
      solver_->add_clause({~zigzags[value][length], turns({readout, value}, first, length / 2)});
      solver_->add_clause({~zigzags[value][length], turns({readout, !value}, first, (length - 1) / 2)});
    }
  }
}

Lit TurnEncoder::tally(const Tally& wanted) {
  const auto [entry, added] = goals_.try_emplace(wanted);
  if (added) {
    entry->second = encoding_->new_goal({Meaning::Kind::tally, static_cast<std::uint32_t>(tallies_.size())});
    tallies_.push_back(wanted);
  }
  return entry->second;
}

Lit TurnEncoder::turns(Literal gives, std::uint32_t first, std::uint32_t times) {
  const Timeline::Role role = timeline_.cell(gives.node, first).role;
  if (times == 0 || role == Timeline::Role::control) return Lit::yes;
  if (role == Timeline::Role::clamped || solver_->never(functions().has_function(gives.node))) return Lit::no;
  return tally({gives, first, times, Tally::own});
}

Lit TurnEncoder::pushes(Literal gives, std::uint32_t first, std::uint32_t times, std::uint32_t regulator) {
  if (times == 0) return Lit::yes;
  if (regulator == space_.regulators[gives.node].size()) return Lit::no;
  return tally({gives, first, times, regulator});
}

Lit TurnEncoder::sees(Moment moment, Literal regulator) {
  const Lit at_start = traces().state(regulator, moment.index);
  if (at_start == Lit::yes || turns(regulator, moment.index, 1) == Lit::no) return at_start;
  return tally({regulator, moment.index, 0, Tally::own});
}

void TurnEncoder::unfold_turns(Lit goal, Literal gives, std::uint32_t first, std::uint32_t times) {
  if (times == 0) return solver_->require(goal, {traces().state(gives, first), turns(gives, first, 1)});
  if (times == 1) functions().require_value(goal, gives.node, {Moment::ever, first}, gives.value);
  for (const Literal either : {gives, !gives}) {
    solver_->entail(goal, {turns(either, first, times - 1)});
    solver_->entail(goal, {pushes(either, first, times - 1)});
  }
  // A node that starts with the value must first turn away from it.
  solver_->entail(goal, {traces().state(!gives, first), turns(!gives, first, times)});
  solver_->entail(goal, {traces().state(!gives, first), pushes(gives, first, times)});
}

void TurnEncoder::unfold_pushes(Lit goal, const Tally& what) {
  const auto [gives, first, times, i] = what;
  const auto [regulator, sign] = space_.regulators[gives.node][i];
  solver_->entail(goal, {pushes(gives, first, times - 1, i)});
  // Activating itself only keeps a node where it is.
  const Lit counts = regulator == gives.node && sign ? Lit::no : functions().has_edge(gives.node, i);
  solver_->entail(goal, {pushes(gives, first, times, i + 1), counts});
  for (std::uint32_t own = 0; own < times; ++own)
    solver_->entail(goal, {pushes(gives, first, times - own, i + 1),
                           turns({regulator, sign == gives.value}, first, own + 1)});
}

void TurnEncoder::unfold(Lit goal) {
  const Tally what = tallies_[encoding_->meaning(goal).a];
  if (what.regulator == Tally::own)
    unfold_turns(goal, what.gives, what.first, what.times);
  else
    unfold_pushes(goal, what);
}

}  // namespace boolfit::search
