// The search loop, and the depth-first proof of goals that chooses its decisions.

#include <algorithm>
#include <utility>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {

void Solver::decide(Lit lit) {
  if (slots_[code(lit)].groups & groups_) return assign(~lit, 1, decided);
  if (slots_[code(~lit)].groups & groups_) return assign(lit, 1, decided);
  ++counters_.decisions;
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

// Whether the literal could be proved only after some stuck goal. It then joins them, as may others.
bool Solver::joins_stuck(Lit lit, std::uint64_t depth_left) {
  const std::uint32_t last = slots_[code(lit)].last_requirement;
  if (!last || depth_left == 0) return false;
  slots_[code(lit)].flags |= stuck;
  stuck_.push_back({lit, 0});
  const std::size_t height = stuck_.size();
  const auto release = [&](std::size_t kept) {
    for (; stuck_.size() > kept; stuck_.pop_back()) slots_[code(stuck_.back().goal)].flags &= ~stuck;
  };
  const auto is_no_help = [&](Lit option) {
    return (slots_[code(option)].flags & stuck) || never(option) ||
           (!is_true(option) && joins_stuck(option, depth_left - 1));
  };
  for (std::uint32_t at = next_requirement(last);; at = next_requirement(at)) {
    if (!unordered(at) && std::ranges::all_of(options(at), is_no_help)) return true;
    release(height);
    if (at == last) break;
  }
  release(height - 1);
  return false;
}

// Each stuck goal has a requirement whose options are false or stuck, so all of them rest on each other. The
// clause leaves out the false options that would rest on them too.
void Solver::refute_loop(Lit goal) {
  ++counters_.unfounded_sets;
  // Looking further pays only where such sets are common.
  const std::uint64_t depth_left =
      counters_.unfounded_sets > options_.unfounded_delay ? options_.unfounded_depth : 0;
  std::vector<Lit> clause{~goal};
  for (std::size_t i = 0, end = stuck_.size(); i < end; ++i)
    for (const Lit option : options(stuck_[i].requirement))
      if (is_false(option) && level(option) > 0 && !(slots_[code(option)].flags & stuck) &&
          !joins_stuck(option, depth_left))
        clause.push_back(option);
  drop_goals();
  std::sort(clause.begin(), clause.end());
  clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
  refute(clause);
}

void Solver::refute(std::span<Lit> clause) {
  assert(theory_ && std::ranges::all_of(clause, [&](Lit lit) { return is_false(lit); }));
  if (on_clause) on_clause(clause);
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
    ticks_ += 4;
    bool met = false;
    for (const Lit option : options(frame.requirement)) {
      if (is_false(option)) continue;
      if (is_true(option)) {
        met = any_order || !unproved(option);
        if (met && options_.retracts && options(frame.requirement).size() > 1) add_dependent(option, goal);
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
      // Its clauses may rule it out, at less cost than a conflict.
      if (slots_[code(choice)].flags & dormant)
        wake(choice);
      else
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

void Solver::save_target_phases() {
  assert(status_ == Status::satisfiable);
  target_phases_.clear();
  for (std::uint32_t var = 0; var < variables_.size() && !options_.retracts; ++var)
    target_phases_.push_back(with_value(Lit{2 * var}, is_true(Lit{2 * var})));
}

void Solver::diverge(unsigned number) {
  reset();
  // Multiples of the golden ratio keep apart.
  if (!roots_.empty()) sweep_reach_ = (sweep_reach_ + number * roots_.size() * 618 / 1000) % roots_.size();
  for (Variable& state : variables_) state.activity = 0, state.heap_position = 0;
  heap_.resize(1);
}

void Solver::follow_target_phases() {
  // A search that fails again and again is a refutation, which they would lead astray.
  if (failures_ > 2 * options_.hard_conflicts) return;
  for (const Lit lit : target_phases_) variables_[variable(lit)].last_value = positive(lit);
}

// Begins again from what is always true.
void Solver::restart() {
  backtrack(0);
  follow_target_phases();
  propagate();
  if (!impossible_ && too_many_learnt()) {
    forget_clauses();
    propagate();
  }
  if (!impossible_ && time_to_sleep()) {
    sleep_unwanted_goals();
    propagate();
  }
  for (; scanned_ < trail_.size(); ++scanned_)
    if (slots_[code(trail_[scanned_])].flags & is_goal) insist_on(trail_[scanned_]);
  // In a large problem the nodes upstream go first, since all else would rest on them.
  sweep_start_ = options_.retracts ? 0 : sweep_reach_;
}

// A literal that is always true stays on the list, since other searches may assume other groups.
bool Solver::enforce_violated() {
  for (; enforced_ < violated_.size(); ++enforced_) {
    const Lit lit = violated_[enforced_];
    if (is_true(lit) && (slots_[code(lit)].groups & groups_)) return enforce(lit), true;
  }
  return false;
}

Status Solver::solve(Theory& theory, Lits assumptions, unsigned groups, std::uint64_t deadline) {
  assert(!theory_);
  assert(!resumable_ || groups == groups_);
  theory_ = &theory;
  groups_ = groups;
  status_ = search(assumptions, deadline);
  theory_ = nullptr;
  assert(status_ != Status::satisfiable || (trail_is_consistent() && watches_are_consistent() && is_model()));
  return status_;
}

Status Solver::search(Lits assumptions, std::uint64_t deadline) {
  core_.clear();
  const std::uint64_t restart_gap =
      enumerating ? options_.enumeration_restart_conflicts : options_.restart_conflicts;
  std::erase_if(violated_, [&](Lit lit) { return !is_true(lit) || !slots_[code(lit)].groups; });
  enforced_ = 0;
  std::uint64_t restart_conflicts = counters_.conflicts, restart_work = work();
  if (!std::exchange(resumable_, false)) backtrack(0), failures_ = 0;
  for (;;) {
    if (depth() == 0) {
      if (!impossible_) restart();
      if (impossible_) return Status::unsatisfiable;
      open_level();
      for (const Lit lit : assumptions) {
        if (is_false(lit)) {
          core_.push_back(~lit);
          conflict_.assign(1, lit);
          extract_core();
          reset();
          return Status::unsatisfiable;
        }
        if (!is_true(lit)) assign(lit, 1, decided);
      }
    }
    propagate();
    if (impossible_) return core_.clear(), Status::unsatisfiable;
    if (failed_ && conflict_level_ <= 1) return extract_core(), Status::unsatisfiable;
    if (failed_) {
      learn();
      // A restart is worth its price only after more work than it undoes.
      if (counters_.conflicts < restart_conflicts + restart_gap || work() < restart_work + 4 * trail_.size())
        continue;
      const bool tidy = too_many_learnt() || time_to_sleep();
      backtrack(tidy ? 0 : 1);
      if (!tidy && swept_ == 0) sweep_start_ = sweep_reach_;
      follow_target_phases();
      restart_conflicts = counters_.conflicts;
      restart_work = work();
    } else if (enforce_violated() || (options_.retracts && repair())) {
      continue;
    } else if (work() > deadline || (options_.cancel && options_.cancel->load(std::memory_order_relaxed))) {
      return Status::unknown;
    } else if (!decide_active() && !advance()) {
      if (options_.retracts && theory_->refine(true)) continue;
      if (retracted_) {
        begin_verification();
        continue;
      }
      ++counters_.models;
      failures_ = 0;
      return Status::satisfiable;
    }
  }
}

void Solver::supports(Lit goal, std::span<const std::uint32_t> favoured, std::vector<Lit>& result) const {
  const Slot& slot = slots_[code(goal)];
  const std::size_t first = result.size();
  const auto chosen = [&](Lit option) { return std::ranges::contains(Lits(result).subspan(first), option); };
  for (std::uint32_t at = slot.last_requirement; at != 0;) {
    at = next_requirement(at);
    if (!unordered(at) && std::ranges::none_of(options(at), chosen)) {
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

}  // namespace boolfit::cdcl
