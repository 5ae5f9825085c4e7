// Learning from failure: nogoods, cores, and the activity that steers decisions towards recent failures.

#include <algorithm>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {
namespace {

constexpr float activity_decay = 0.75F, slow_decay = 0.9F;
// A variable whose activity has faded below this share of one bump is left to the goals.
constexpr float activity_horizon = 0.02F;
constexpr std::uint32_t lasting_glue = 2, shared_glue = 8, recently_used = 1U << 30;
enum Seen : std::uint8_t { unseen, in_clause, implied, not_implied };

}  // namespace

Lits Solver::antecedents(Lit lit, Lit& storage) {
  const Reason reason = variables_[variable(lit)].reason;
  if (!(reason & binary)) return literals(reason).subspan(1);
  storage = Lit{reason & ~binary};
  return {&storage, 1};
}

bool Solver::redundant(Lit lit, int depth_left) {
  if (variables_[variable(lit)].reason == decided || depth_left == 0) return false;
  Lit storage{};
  for (const Lit cause : antecedents(lit, storage)) {
    Variable& state = variables_[variable(cause)];
    if (state.level == 0) continue;
    if (state.seen == unseen) {
      touched_.push_back(variable(cause));
      state.seen = redundant(cause, depth_left - 1) ? implied : not_implied;
    }
    if (state.seen == not_implied) return false;
  }
  return true;
}

void Solver::learn() {
  const std::uint64_t stamp = ++counters_.conflicts;
  // A long refutation may be about auxiliary variables, so it branches on anything and keeps a longer memory.
  const bool hard = ++failures_ > options_.hard_conflicts && any_decisions_;
  learnt_.assign(1, Lit::no);
  Lits causes = conflict_;
  Lit storage{};
  Lit resolved = Lit::no;
  for (;;) {
    for (const Lit cause : causes) {
      Variable& state = variables_[variable(cause)];
      if (state.seen || state.level == 0) continue;
      state.seen = in_clause;
      touched_.push_back(variable(cause));
      involvement_[variable(cause)] += state.level > 1;
      slots_[code(cause)].flags |= wanted;
      if (state.level > 1 && (state.role != Role::auxiliary || hard)) bump(variable(cause));
      if (state.level < conflict_level_) {
        learnt_.push_back(cause);
      } else {
        unresolved_.push_back(state.position);
        std::push_heap(unresolved_.begin(), unresolved_.end());
      }
    }
    std::pop_heap(unresolved_.begin(), unresolved_.end());
    resolved = trail_[unresolved_.back()];
    unresolved_.pop_back();
    if (unresolved_.empty()) break;
    if (const Reason reason = variables_[variable(resolved)].reason;
        !(reason & binary) && (code(clauses_[reason + 1]) & ~of_goal))
      clauses_[reason + 1] = Lit{code(clauses_[reason + 1]) | recently_used};
    causes = antecedents(resolved, storage);
  }
  learnt_[0] = ~resolved;

  learnt_.erase(
      std::remove_if(learnt_.begin() + 1, learnt_.end(),
                     [&](Lit lit) { return redundant(lit, static_cast<int>(options_.minimisation_depth)); }),
      learnt_.end());
  for (const std::uint32_t var : touched_) variables_[var].seen = unseen;
  touched_.clear();
  std::uint32_t glue = 0;
  for (std::size_t i = 1; i < learnt_.size(); ++i) {
    glue += std::exchange(levels_[level(learnt_[i]) - 1].seen, stamp) != stamp;
    if (level(learnt_[i]) > level(learnt_[1])) std::swap(learnt_[1], learnt_[i]);
  }
  glue = std::max(glue, 1U);
  if (on_clause) on_clause(learnt_);
  if (exporting_ && glue <= shared_glue) nogoods_.push_back({learnt_, glue});

  const std::uint32_t jump = learnt_.size() > 1 ? level(learnt_[1]) : 0;
  const std::uint32_t target = std::max(jump, 1U);
  if (conflict_level_ - jump > options_.longest_backjump ||
      (options_.retracts &&
       (target < verified_depth_ || trail_.size() - levels_[target].trail > options_.retraction_distance)))
    undo_level(conflict_level_);
  else
    backtrack(target);
  assign(learnt_[0], jump, jump ? attach(learnt_, glue | recently_used) : decided);
  failed_ = false;

  increment_ /= enumerating || hard ? slow_decay : activity_decay;
  if (increment_ > 1e28F) {
    for (Variable& state : variables_) state.activity *= 1e-30F;
    increment_ *= 1e-30F;
  }
}

void Solver::extract_core() {
  Lit storage{};
  while (!conflict_.empty()) {
    const Lit lit = conflict_.back();
    conflict_.pop_back();
    Variable& state = variables_[variable(lit)];
    if (state.seen || state.level == 0) continue;
    state.seen = in_clause;
    touched_.push_back(variable(lit));
    if (state.reason == decided)
      core_.push_back(lit);
    else
      for (const Lit cause : antecedents(lit, storage)) conflict_.push_back(cause);
  }
  for (const std::uint32_t var : touched_) variables_[var].seen = unseen;
  touched_.clear();
  failed_ = false;
}

// Drops the less useful half of the nogoods. Nothing is decided, so no reason is needed again.
void Solver::forget_clauses() {
  std::vector<std::uint32_t> glues;
  for (Reason at = 0; at < clauses_.size(); at += header + code(clauses_[at]))
    if (const std::uint32_t glue = code(clauses_[at + 1]); glue > lasting_glue && glue < of_goal)
      glues.push_back(glue);
  const auto quarter = glues.begin() + static_cast<std::ptrdiff_t>(glues.size() / 4);
  std::nth_element(glues.begin(), quarter, glues.end());
  const std::uint32_t worst = glues.empty() ? ~0U : std::max(*quarter, lasting_glue + 1);

  filter_clauses([&](std::uint32_t& glue) {
    const bool useless = glue >= worst && glue < of_goal;
    counters_.deleted_clauses += useless;
    glue &= ~recently_used;
    return !useless;
  });
  learnt_limit_ = std::max(learnt_limit_ + std::max<std::uint64_t>(options_.learnt_clauses * 3 / 20, 1),
                           learnt_count_ + options_.learnt_clauses * 3 / 4);
}

void Solver::filter_clauses(const std::function<bool(std::uint32_t&)>& keep) {
  assert(depth() == 0);
  for (Slot& slot : slots_) {
    const auto begin = watches_.begin() + slot.watches;
    const auto is_long = [](Watch watch) { return !(watch.clause & binary); };
    slot.watch_count =
        static_cast<std::uint32_t>(std::remove_if(begin, begin + slot.watch_count, is_long) - begin);
  }
  LargeVector<Lit> old;
  old.swap(clauses_);
  clauses_.reserve(old.size());
  learnt_count_ = 0;
  for (Reason at = 0; at < old.size(); at += header + code(old[at])) {
    const Lits clause(&old[at + header], code(old[at]));
    std::uint32_t glue = code(old[at + 1]);
    if (!keep(glue) || std::ranges::any_of(clause, [&](Lit lit) { return is_true(lit); })) continue;
    scratch_.clear();
    std::ranges::copy_if(clause, std::back_inserter(scratch_), [&](Lit lit) { return !is_false(lit); });
    if (scratch_.size() > 1)
      attach(scratch_, glue);
    else
      add_nogood(clause, 0);
  }
  assert(watches_are_consistent());
}

void Solver::heap_raise(std::uint32_t var) {
  std::uint32_t at = variables_[var].heap_position;
  for (; at > 1 && variables_[heap_[at / 2]].activity < variables_[var].activity; at /= 2)
    variables_[heap_[at] = heap_[at / 2]].heap_position = at;
  variables_[heap_[at] = var].heap_position = at;
}

void Solver::heap_insert(std::uint32_t var) {
  if (variables_[var].activity < increment_ * activity_horizon) return;
  variables_[var].heap_position = static_cast<std::uint32_t>(heap_.size());
  heap_.push_back(var);
  heap_raise(var);
}

void Solver::bump(std::uint32_t var) {
  variables_[var].activity += increment_;
  if (variables_[var].heap_position) heap_raise(var);
}

bool Solver::decide_active() {
  while (heap_.size() > 1) {
    const std::uint32_t top = heap_[1], last = heap_.back();
    heap_.pop_back();
    const auto size = static_cast<std::uint32_t>(heap_.size());
    std::uint32_t at = 1;
    for (std::uint32_t child = 2; child < size; at = child, child *= 2) {
      child += child + 1 < size && variables_[heap_[child + 1]].activity > variables_[heap_[child]].activity;
      if (variables_[heap_[child]].activity <= variables_[last].activity) break;
      variables_[heap_[at] = heap_[child]].heap_position = at;
    }
    if (size > 1) variables_[heap_[at] = last].heap_position = at;
    variables_[top].heap_position = 0;
    if (values_[2 * top] || variables_[top].activity < increment_ * activity_horizon) continue;
    const bool value = variables_[top].last_value && !(enumerating && variables_[top].role == Role::sparse);
    // A goal that was not needed last time is left open rather than denied.
    if (!variables_[top].last_value && (slots_[2 * top].flags & is_goal) &&
        !(slots_[2 * top + 1].flags & is_goal))
      continue;
    decide(with_value(Lit{2 * top}, value));
    return true;
  }
  return false;
}

}  // namespace boolfit::cdcl
