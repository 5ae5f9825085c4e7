// What it takes for a function that is still being chosen to give 1 or 0 at some moment.

#include <boost/container/small_vector.hpp>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

using Options = boost::container::small_vector<Lit, 32>;

}  // namespace

bool FunctionEncoder::crowded(Node node) const {
  return space_.regulators[node].size() > instance_.tuning().crowded_regulators &&
         space_.listed[node].empty();
}

void FunctionEncoder::require_value(Lit goal, Node node, Moment moment, bool value) {
  if (space_.regulators[node].size() == 1 && space_.admissible && choices_of(node).size() == 2) {
    // The only function is its regulator, as in the links of a chain.
    const auto [regulator, sign] = space_.regulators[node][0];
    const Lit used = choices_[choices_of(node)[1]].used;
    if (value)
      solver_->require(goal, {used});
    else
      solver_->entail(goal, {used});
    return solver_->require(goal, {encoding_->sees(moment, node, {regulator, sign == value})});
  }
  solver_->entail(goal, {has_function(node)});
  if (choices_of(node).empty()) return;
  if (has_table(node)) return require_entry(goal, node, moment, value);
  const std::uint32_t all = choices_of(node)[0];
  if (value) return require_firing(goal, all, moment, true, !crowded(node));
  require_silence(goal, all, moment);
  if (!crowded(node)) return;
  nodes_[node].silences.push_back({goal, moment});
  for (const Timed& other : nodes_[node].long_firings)
    solver_->add_clause({~goal, ~other.goal, separable(node, other.moment, moment)});
}

// The choice is used, and the literals that all its terms have hold.
Lit FunctionEncoder::firing(std::uint32_t index, Moment moment) {
  const Choice choice = choices_[index];
  if (solver_->never(choice.used)) return Lit::no;
  Options needs{choice.used};
  bool possible = true;
  for_each_bit(choice.literals, [&](std::uint32_t i) {
    const Lit seen = encoding_->sees(moment, choice.node, space_.regulators[choice.node][i]);
    possible = possible && !solver_->never(seen);
    if (seen != Lit::yes) needs.push_back(seen);
  });
  if (!possible) return Lit::no;
  if (needs.size() == 1 && choice.is_term()) return choice.used;
  const Lit goal = encoding_->new_literal({Meaning::Kind::firing, index, moment.pack()});
  if (!choice.is_term()) solver_->make_goal(goal);
  for (const Lit need : needs) solver_->require(goal, {need});
  solver_->hint(goal, choice.used);
  return goal;
}

void FunctionEncoder::require_firing(Lit goal, std::uint32_t choice, Moment moment, bool terms,
                                     bool classes) {
  Options options;
  for (auto [child, end] = children(choice); child != end; ++child)
    if (choices_[child].is_term() ? terms : classes) options.push_back(firing(child, moment));
  if (!classes) options.push_back(encoding_->new_goal({Meaning::Kind::long_firing, choice, moment.pack()}));
  solver_->require(goal, Lits(options.data(), options.size()));
}

// Every term of the class is unused or has a literal that fails.
void FunctionEncoder::require_silence(Lit goal, std::uint32_t index, Moment moment) {
  for (auto [child, end] = children(index); child != end; ++child) {
    const Choice choice = choices_[child];
    if (solver_->never(choice.used)) continue;
    Options options{~choice.used};
    for_each_bit(choice.literals & ~choices_[index].literals, [&](std::uint32_t i) {
      const auto [regulator, value] = space_.regulators[choice.node][i];
      options.push_back(encoding_->sees(moment, choice.node, {regulator, !value}));
    });
    if (!choice.is_term())
      options.push_back(encoding_->new_goal({Meaning::Kind::silence, child, moment.pack()}));
    solver_->require(goal, Lits(options.data(), options.size()));
  }
}

// A term that fires at one moment and not at another has a literal that tells them apart. This follows from
// the rest, but only after trying every term.
Lit FunctionEncoder::separable(Node node, Moment firing, Moment silent) {
  const Lit goal =
      encoding_->new_goal({Meaning::Kind::separable, node, static_cast<std::uint32_t>(moment_pairs_.size())});
  moment_pairs_.emplace_back(firing, silent);
  solver_->make_urgent(goal);
  return goal;
}

void FunctionEncoder::unfold_evaluation(Lit goal) {
  const auto [kind, subject, when] = encoding_->meaning(goal);
  const Moment moment = Moment::unpack(when);
  if (kind == Meaning::Kind::firing) {
    require_firing(goal, subject, moment, true, true);
  } else if (kind == Meaning::Kind::silence) {
    require_silence(goal, subject, moment);
  } else if (kind == Meaning::Kind::long_firing) {
    const Node node = choices_[subject].node;
    require_firing(goal, subject, moment, false, true);
    nodes_[node].long_firings.push_back({goal, moment});
    for (const Timed& other : nodes_[node].silences)
      solver_->add_clause({~goal, ~other.goal, separable(node, moment, other.moment)});
  } else {
    ++encoding_->counters.separations;
    const auto [firing_moment, silent_moment] = moment_pairs_[when];
    std::vector<Lit> options;
    for (std::uint32_t i = 0; i < space_.regulators[subject].size(); ++i) {
      const auto [regulator, value] = space_.regulators[subject][i];
      const Lit holds = encoding_->sees(firing_moment, subject, {regulator, value});
      const Lit fails = encoding_->sees(silent_moment, subject, {regulator, !value});
      if (solver_->never(holds) || solver_->never(fails)) continue;
      options.push_back(encoding_->new_literal());
      for (const Lit need : {edge(subject, i), holds, fails}) solver_->require(options.back(), {need});
      solver_->hint(options.back(), edge(subject, i));
    }
    solver_->require(goal, options);
  }
}

}  // namespace boolfit::search
