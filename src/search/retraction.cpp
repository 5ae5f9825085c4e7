// In a large problem a failure often goes back to a decision made long before, with which nearly all later
// ones have nothing to do. Undoing them all each time would make the search quadratic.

#include <algorithm>

#include "search/solver.hpp"

namespace boolfit::search {

void Solver::record_dependence(Lit lit) {
  variables_[variable(lit)].last_dependent = 0;
  if (variables_[variable(lit)].reason == decided) return;
  Lit storage{};
  for (const Lit cause : antecedents(lit, storage)) {
    Variable& state = variables_[variable(cause)];
    if (state.level == 0) continue;
    dependents_.push_back({lit, state.last_dependent});
    state.last_dependent = static_cast<std::uint32_t>(dependents_.size() - 1);
  }
}

// Undoes the decision and all that was implied with its help. `yes` fills their places on the trail.
void Solver::retract(Lit decision) {
  retracted_ = true;
  const auto undo = [&](Lit lit) {
    unassign(lit);
    slots_[code(lit)].proof = 0;
    trail_[variables_[variable(lit)].position] = Lit::yes;
    scratch_.push_back(lit);
  };
  scratch_.clear();
  for (undo(decision); !scratch_.empty();) {
    const Lit undone = scratch_.back();
    scratch_.pop_back();
    for (std::uint32_t at = variables_[variable(undone)].last_dependent; at; at = dependents_[at].previous) {
      const Lit lit = dependents_[at].lit;
      if (!is_true(lit) || variables_[variable(lit)].reason == decided) continue;
      Lit storage{};
      const Lits causes = antecedents(lit, storage);
      if (std::find(causes.begin(), causes.end(), ~undone) != causes.end()) undo(lit);
    }
  }
}

// Undoes at least the level, and leaves all below it.
void Solver::undo_level(std::uint32_t target) {
  const std::size_t start = levels_[target - 1].trail;
  if (!large_ || trail_.size() - start <= short_way_) return backtrack(target - 1);
  drop_goals();
  retract(trail_[start]);
  head_ = std::max(head_ - 1, levels_[0].trail);  // Its propagation may have been cut short.
}

void Solver::withdraw() {
  if (!large_ || depth() == 0 || trail_.size() - levels_[0].trail <= short_way_) return reset();
  drop_goals();
  for (const Lit lit : core_)
    if ((slots_[code(lit)].doubts & doubts_) && is_false(lit) && level(lit) == 1) retract(~lit);
  head_ = std::max(head_ - 1, levels_[0].trail);
  resumable_ = retracted_ = true;
}

// Closes the gaps on the trail, and forgets the dependents that are gone.
void Solver::compact_trail() {
  dependents_.resize(1);
  std::size_t kept = levels_[0].trail;
  auto next_level = levels_.begin();
  for (std::size_t i = kept; i <= trail_.size(); ++i) {
    for (; next_level != levels_.end() && next_level->trail == i; ++next_level) next_level->trail = kept;
    if (i == trail_.size() || trail_[i] == Lit::yes) continue;
    variables_[variable(trail_[i])].position = static_cast<std::uint32_t>(kept);
    if (level(trail_[i]) > 0) record_dependence(trail_[i]);
    trail_[kept++] = trail_[i];
  }
  trail_.resize(kept);
  dependent_limit_ = std::max(dependent_limit_, 2 * dependents_.size() + variables_.size());
}

void Solver::begin_lap() {
  compact_trail();
  drop_goals();
  retracted_ = false;
  lap_depth_ = depth();
  head_ = levels_[0].trail;
  scanned_ = levels_[0].scanned;
  swept_ = 0;
  for (const Lit goal : proved_) slots_[code(goal)].proof = 0;
  proved_.clear();
  // Going back to any of these levels now takes every proof with it.
  for (Level& opened : levels_) opened.proved = 0;
}

}  // namespace boolfit::search
