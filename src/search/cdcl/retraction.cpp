// In a large problem a failure often goes back to a decision made long before, with which nearly all later
// ones have nothing to do. Undoing them all each time would make the search quadratic.

#include <algorithm>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {
namespace {

// Work for each literal on the trail, after which starting again costs little.
constexpr std::uint64_t stale_after = 8;

}  // namespace

void Solver::record_dependence(Lit lit) {
  variables_[variable(lit)].last_dependent = 0;
  if (variables_[variable(lit)].reason == decided) return;
  Lit storage{};
  for (const Lit cause : antecedents(lit, storage)) add_dependent(cause, lit);
}

void Solver::add_dependent(Lit cause, Lit lit) {
  Variable& state = variables_[variable(cause)];
  if (state.level == 0) return;
  dependents_.push_back({lit, state.last_dependent});
  state.last_dependent = checked(dependents_.size() - 1);
}

// Undoes the decision and all that was implied with its help. `yes` fills their places on the trail, and the
// goals that they proved are to be proved again.
void Solver::retract(Lit decision) {
  ++counters_.retractions;
  retracted_ = true;
  const auto undo = [&](Lit lit) {
    unassign(lit);
    slots_[code(lit)].proof = 0;
    trail_[variables_[variable(lit)].position] = Lit::yes;
    scratch_.push_back(lit);
    ++gaps_;
    undone_.push_back(lit);
  };
  scratch_.clear();
  for (undo(decision); !scratch_.empty();) {
    const Lit undone = scratch_.back();
    scratch_.pop_back();
    for (std::uint32_t at = variables_[variable(undone)].last_dependent; at; at = dependents_[at].previous) {
      const Lit lit = dependents_[at].lit;
      if (!is_true(lit)) continue;
      Lit storage{};
      const bool implied = level(lit) > 0 && variables_[variable(lit)].reason != decided;
      const Lits causes = implied ? antecedents(lit, storage) : Lits();
      if (std::find(causes.begin(), causes.end(), ~undone) != causes.end())
        undo(lit);
      else if (std::exchange(slots_[code(lit)].proof, 0))
        unsettled_.push_back(lit);
    }
  }
}

// The clauses that the literal satisfied may imply something now, or need another watch.
void Solver::mend_clauses(Lit undone) {
  for (const Lit lit : {undone, ~undone})
    if (slots_[code(lit)].flags & root) unsettled_.push_back(lit);
  for (std::uint32_t i = 0; i < slots_[code(undone)].watch_count && values_[code(undone)] == 0; ++i) {
    const Watch watch = watches_[slots_[code(undone)].watches + i];
    if (watch.clause & binary) {
      if (is_false(watch.blocker)) assign(undone, level(watch.blocker), binary | code(watch.blocker));
      continue;
    }
    const std::span<Lit> clause = literals(watch.clause);
    if (clause[0] != undone) std::swap(clause[0], clause[1]);
    if (!is_false(clause[1])) continue;
    const auto other =
        std::find_if(clause.begin() + 2, clause.end(), [&](Lit lit) { return !is_false(lit); });
    if (other == clause.end()) {
      std::uint32_t highest = 0;
      for (const Lit lit : clause.subspan(1)) highest = std::max(highest, level(lit));
      assign(undone, highest, watch.clause);
      continue;
    }
    Slot& slot = slots_[code(clause[1])];
    const auto begin = watches_.begin() + slot.watches, end = begin + slot.watch_count--;
    *std::find_if(begin, end, [&](Watch old) { return old.clause == watch.clause; }) = end[-1];
    std::swap(clause[1], *other);
    add_watch(clause[1], {undone, watch.clause});
  }
}

// Undoes at least the level, and leaves all below it.
void Solver::undo_level(std::uint32_t target) {
  const std::size_t start = levels_[target - 1].trail;
  if (!options_.retracts || trail_.size() - start <= options_.retraction_distance)
    return backtrack(target - 1);
  drop_goals();
  retract(trail_[start]);
  head_ = std::max(head_ - 1, levels_[0].trail);  // Its propagation may have been cut short.
}

void Solver::withdraw() {
  assert(!theory_ && status_ == Status::unsatisfiable);
  if (!options_.retracts || depth() == 0 || trail_.size() - levels_[0].trail <= options_.retraction_distance)
    return reset();
  // What is no longer needed stays on the trail, and makes each retraction dearer.
  if (work() - fresh_work_ > stale_after * (trail_.size() - gaps_)) return reset();
  drop_goals();
  for (const Lit lit : core_)
    if ((slots_[code(lit)].groups & groups_) && is_false(lit) && level(lit) == 1) retract(~lit);
  head_ = std::max(head_ - 1, levels_[0].trail);
  resumable_ = retracted_ = true;
}

// Closes the gaps on the trail, and forgets the dependents that are gone.
void Solver::compact_trail() {
  LargeVector<Dependent> old(1);
  old.swap(dependents_);
  dependents_.reserve(old.capacity());
  // By former position, how many literals are kept before it.
  std::vector<std::uint32_t> places(trail_.size() + 1);
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < trail_.size(); places[++i] = kept) {
    const Lit lit = trail_[i];
    if (lit == Lit::yes && i > 0) continue;
    Variable& state = variables_[variable(lit)];
    trail_[state.position = kept++] = lit;
    for (auto at = std::exchange(state.last_dependent, 0); at && state.level > 0; at = old[at].previous)
      if (is_true(old[at].lit) && !std::exchange(variables_[variable(old[at].lit)].seen, 1))
        add_dependent(lit, old[at].lit);
    for (auto at = state.last_dependent; at; at = dependents_[at].previous)
      variables_[variable(dependents_[at].lit)].seen = 0;
  }
  trail_.resize(kept);
  gaps_ = 0;
  for (Level& opened : levels_) opened.trail = places[opened.trail], opened.scanned = places[opened.scanned];
  head_ = places[head_];
  scanned_ = places[scanned_];
  live_dependents_ = dependents_.size();
}

// The chores between decisions. Returns true if there may be something to propagate.
bool Solver::repair() {
  if (!undone_.empty()) {
    for (const Lit lit : undone_) mend_clauses(lit);
    undone_.clear();
    return true;
  }
  if (dependents_.size() + gaps_ > 2 * live_dependents_ + 4 * variables_.size()) compact_trail();
  if (swept_ < next_refinement_) return false;
  next_refinement_ = swept_ + roots_.size() / 100 + options_.retraction_distance / 4 + 1;
  return theory_->refine(false);
}

void Solver::begin_verification() {
  drop_goals();
  retracted_ = false;
  verified_depth_ = depth();
  head_ = levels_[0].trail;
  scanned_ = levels_[0].scanned;
  swept_ = 0;
  for (const Lit goal : proved_) slots_[code(goal)].proof = 0;
  proved_.clear();
  // Going back to any of these levels now takes every proof with it.
  for (Level& opened : levels_) opened.proved = 0;
}

}  // namespace boolfit::cdcl
