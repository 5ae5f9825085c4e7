// The search loop, and the depth-first proof of goals that chooses its decisions.

#include <algorithm>
#include <utility>

#include "search/solver.hpp"

namespace boolfit::search {

void Solver::decide(Lit lit) {
  if (slots_[code(lit)].doubts & doubts_) return assign(~lit, 1, decided);
  if (slots_[code(~lit)].doubts & doubts_) return assign(lit, 1, decided);
  ++counters.decisions;
  open_level();
  assign(lit, depth(), decided);
}

void Solver::push_goal(Lit goal) {
  Slot& slot = slots_[code(goal)];
  slot.flags |= open;
  goals_.push_back({goal, slot.last_requirement ? next_requirement(slot.last_requirement) : 0});
}

void Solver::drop_goals() {
  for (const Frame& frame : goals_) slots_[code(frame.goal)].flags &= ~open;
  for (const Frame& frame : stuck_) slots_[code(frame.goal)].flags &= ~stuck;
  goals_.clear();
  stuck_.clear();
}

// Each stuck goal has a requirement whose options are false or stuck, so all of them rest on each other.
void Solver::refute_loop(Lit goal) {
  ++counters.loops;
  std::vector<Lit> clause{~goal};
  for (const Frame& frame : stuck_)
    for (const Lit option : options(frame.requirement))
      if (is_false(option) && level(option) > 0) clause.push_back(option);
  drop_goals();
  std::sort(clause.begin(), clause.end());
  clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
  refute(clause);
}

void Solver::refute(std::span<Lit> clause) {
  std::sort(clause.begin(), clause.end(), [&](Lit a, Lit b) { return level(a) > level(b); });
  // With one literal at the highest level, learning gives the clause itself.
  if (clause.size() > 1 && level(clause[0]) == level(clause[1])) attach(clause, 3);
  fail(clause);
}

// Works on the stack of goals until it decides or fails (true), or all are proved (false).
bool Solver::pursue() {
  while (!goals_.empty()) {
    Frame& frame = goals_.back();
    const Lit goal = frame.goal;
    if (frame.requirement == 0) {
      proved_.push_back(goal);
      slots_[code(goal)].proof = static_cast<std::uint32_t>(proved_.size());
      slots_[code(goal)].flags &= ~open;
      goals_.pop_back();
      for (; !stuck_.empty(); stuck_.pop_back()) slots_[code(stuck_.back().goal)].flags &= ~stuck;
      continue;
    }
    const bool any_order = unordered(frame.requirement);
    Lit subgoal = Lit::no, choice = Lit::no;
    int best = -1;
    bool met = false;
    for (const Lit option : options(frame.requirement)) {
      if (is_false(option)) continue;
      if (is_true(option)) {
        met = any_order || !unproved(option);
        if (met && large_ && options(frame.requirement).size() > 1) add_dependent(option, goal);
        if (met) break;
        if (subgoal == Lit::no && !(slots_[code(option)].flags & (open | stuck))) subgoal = option;
        continue;
      }
      const Variable& state = variables_[variable(option)];
      const int appeal = 2 * is_true(state.hint) + (state.last_value == positive(option));
      if (appeal > best) best = appeal, choice = option;
    }
    if (met) {
      const bool last = frame.requirement == slots_[code(goal)].last_requirement;
      frame.requirement = last ? 0 : next_requirement(frame.requirement);
    } else if (subgoal != Lit::no) {
      push_goal(subgoal);
    } else if (choice != Lit::no) {
      decide(choice);
      return true;
    } else {
      slots_[code(goal)].flags ^= open | stuck;
      stuck_.push_back(frame);
      goals_.pop_back();
      if (goals_.empty()) return refute_loop(goal), true;
    }
  }
  return false;
}

// Decides or fails (true), unless everything that is true is proved and every root assigned.
bool Solver::advance() {
  for (;;) {
    while (!urgent_.empty() && (goals_.empty() || !(slots_[code(goals_[0].goal)].flags & urgent))) {
      if (is_true(urgent_.back()) && unproved(urgent_.back())) {
        drop_goals();
        push_goal(urgent_.back());
      } else {
        urgent_.pop_back();
      }
    }
    if (pursue()) return true;
    if (!urgent_.empty()) continue;
    if (!unsettled_.empty()) {
      const Lit lit = unsettled_.back();
      if (values_[code(lit)] == 0 && (slots_[code(lit)].flags & root)) return decide(lit), true;
      unsettled_.pop_back();
      if (is_true(lit) && unproved(lit)) unsettled_.push_back(lit), push_goal(lit);
      continue;
    }
    while (scanned_ < trail_.size() && !unproved(trail_[scanned_])) ++scanned_;
    if (scanned_ < trail_.size()) {
      push_goal(trail_[scanned_]);
      continue;
    }
    for (; goals_.empty(); ++swept_) {
      if (swept_ == roots_.size()) return false;
      sweep_reach_ = sweep_start_ + swept_;
      if (sweep_reach_ >= roots_.size()) sweep_reach_ -= roots_.size();
      const Lit lit = roots_[sweep_reach_];
      if (values_[code(lit)] == 0) return decide(lit), true;
      const Lit holding = with_value(lit, is_true(lit));
      if (!unproved(holding)) continue;
      push_goal(holding);
      break;
    }
  }
}

void Solver::take_as_guide() {
  guide_.clear();
  for (std::uint32_t var = 0; var < variables_.size() && !large_; ++var)
    guide_.push_back(with_value(Lit{2 * var}, is_true(Lit{2 * var})));
}

void Solver::follow_guide() {
  for (const Lit lit : guide_) variables_[variable(lit)].last_value = positive(lit);
}

// Begins again from what is always true.
void Solver::restart() {
  backtrack(0);
  follow_guide();
  propagate();
  if (!impossible_ && learnt_count_ > learnt_limit_ + variables_.size() / 8) {
    forget_clauses();
    propagate();
  }
  for (; scanned_ < trail_.size(); ++scanned_)
    if (slots_[code(trail_[scanned_])].flags & is_goal) insist_on(trail_[scanned_]);
  // In a large problem the nodes upstream go first, since all else would rest on them.
  sweep_start_ = large_ ? 0 : sweep_reach_;
}

// A literal that is always true stays on the list, since other searches may doubt it for other reasons.
bool Solver::overrule_defiant() {
  for (; defied_ < defiant_.size(); ++defied_) {
    const Lit lit = defiant_[defied_];
    if (is_true(lit) && (slots_[code(lit)].doubts & doubts_)) return overrule(lit), true;
  }
  return false;
}

Outcome Solver::solve(Lits assumptions, unsigned doubts, std::uint64_t deadline) {
  doubts_ = doubts;
  core_.clear();
  const std::uint64_t restart_gap = collecting ? 200 : 15;
  std::erase_if(defiant_, [&](Lit lit) { return !is_true(lit) || !slots_[code(lit)].doubts; });
  defied_ = 0;
  std::uint64_t restart_conflicts = counters.conflicts, restart_work = work();
  if (!std::exchange(resumable_, false)) backtrack(0), failures_ = 0;
  for (;;) {
    if (depth() == 0) {
      if (!impossible_) restart();
      if (impossible_) return Outcome::refuted;
      open_level();
      for (const Lit lit : assumptions) {
        if (is_false(lit)) {
          core_.push_back(~lit);
          conflict_.assign(1, lit);
          extract_core();
          reset();
          return Outcome::refuted;
        }
        if (!is_true(lit)) assign(lit, 1, decided);
      }
    }
    propagate();
    if (impossible_) return core_.clear(), Outcome::refuted;
    if (failed_ && conflict_level_ <= 1) return extract_core(), Outcome::refuted;
    if (failed_) {
      learn();
      // A restart is worth its price only after more work than it undoes.
      if (counters.conflicts < restart_conflicts + restart_gap || work() < restart_work + 4 * trail_.size())
        continue;
      const bool tidy = learnt_count_ > learnt_limit_ + variables_.size() / 8;

      backtrack(tidy ? 0 : 1);
      if (!tidy && swept_ == 0) sweep_start_ = sweep_reach_;
      follow_guide();
      restart_conflicts = counters.conflicts;
      restart_work = work();
    } else if (overrule_defiant() || (large_ && tend())) {
      continue;
    } else if (work() > deadline || (cancel && cancel->load(std::memory_order_relaxed))) {
      return Outcome::stopped;
    } else if (!decide_active() && !advance()) {
      if (large_ && refine(true)) continue;
      if (retracted_) {
        begin_lap();
        continue;
      }
      ++counters.solutions;
      failures_ = 0;
      return Outcome::found;
    }
  }
}

void Solver::supports(Lit goal, std::span<const std::uint32_t> favoured, std::vector<Lit>& result) const {
  const Slot& slot = slots_[code(goal)];
  for (std::uint32_t at = slot.last_requirement; at != 0;) {
    at = next_requirement(at);
    if (!unordered(at)) {
      Lit support = Lit::no;
      for (const Lit option : options(at)) {
        if (!is_true(option) || slots_[code(option)].proof >= slot.proof) continue;
        if (support == Lit::no || favoured[code(option)]) support = option;
        if (favoured[code(option)]) break;
      }
      result.push_back(support);
    }
    if (at == slot.last_requirement) break;
  }
}

}  // namespace boolfit::search
