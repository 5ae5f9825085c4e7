// What must hold of the solver's tables. Only assertions call these functions.

#include <algorithm>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {

// Each assigned literal is on the trail once, after the literals that implied it.
bool Solver::trail_is_consistent() {
  std::size_t listed = 0;
  for (std::size_t i = 1; i < trail_.size(); ++i) {
    const Lit lit = trail_[i];
    if (lit == Lit::yes) continue;
    ++listed;
    if (!is_true(lit) || variables_[variable(lit)].position != i || level(lit) > depth()) return false;
    if (level(lit) == 0 || variables_[variable(lit)].reason == decided) continue;
    Lit storage{};
    for (const Lit cause : antecedents(lit, storage))
      if (!is_false(cause) || level(cause) > level(lit) || variables_[variable(cause)].position >= i)
        return false;
  }
  return listed + 1 == static_cast<std::size_t>(std::ranges::count(values_, true_value));
}

// Each long clause is watched by its first two literals, and by no other.
bool Solver::watches_are_consistent() {
  std::vector<std::uint8_t> watchers(clauses_.size());
  for (std::uint32_t lit = 0; lit < slots_.size(); ++lit) {
    for (std::uint32_t i = 0; i < slots_[lit].watch_count; ++i) {
      const Reason clause = watches_[slots_[lit].watches + i].clause;
      if (clause & binary) continue;
      if (literals(clause)[0] != Lit{lit} && literals(clause)[1] != Lit{lit}) return false;
      ++watchers[clause];
    }
  }
  for (Reason at = 0; at < clauses_.size(); at += header + code(clauses_[at]))
    if (watchers[at] != 2) return false;
  return true;
}

bool Solver::is_model() {
  // A variable whose negation is a goal has no default: whichever value it gets can be explained.
  const auto holds = [&](Lit lit) {
    return is_true(lit) || (!is_false(lit) && (!positive(lit) || (slots_[code(~lit)].flags & is_goal)));
  };
  for (const auto& clause : plain_clauses_)
    if (std::ranges::none_of(clause, holds)) return false;
  for (Reason at = 0; at < clauses_.size(); at += header + code(clauses_[at]))
    if (std::ranges::all_of(literals(at), [&](Lit lit) { return is_false(lit); })) return false;
  if (std::ranges::any_of(roots_, [&](Lit lit) { return values_[code(lit)] == unassigned; })) return false;
  for (const Lit goal : trail_) {
    const Slot& slot = slots_[code(goal)];
    if (goal == Lit::yes) continue;
    if (unproved(goal) || (slot.groups & groups_)) return false;
    for (std::uint32_t at = slot.last_requirement; at != 0;) {
      at = next_requirement(at);
      const auto proves = [&](Lit option) {
        return is_true(option) && (unordered(at) || slots_[code(option)].proof < slot.proof);
      };
      if (std::ranges::none_of(options(at), proves)) return false;
      if (at == slot.last_requirement) break;
    }
  }
  return true;
}

}  // namespace boolfit::cdcl
