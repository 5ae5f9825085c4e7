// Clauses, assignment and unit propagation.

#include <algorithm>
#include <stdexcept>

#include "search/cdcl/solver.hpp"

namespace boolfit::cdcl {

Solver::Solver(const Options& options)
    : options_(options),
      requirements_(1),
      last_sleep_(options.dormancy_delay),
      learnt_limit_(options.learnt_clauses) {
  assign(new_literal(), 0, decided);
}

std::uint32_t Solver::checked(std::size_t position) {
  // The margin leaves room for the item that begins there.
  if (position >= binary - (binary >> 4)) throw std::length_error("the search has outgrown its tables");
  return static_cast<std::uint32_t>(position);
}

void Solver::reserve(std::size_t variables) {
  slots_.reserve(2 * variables);
  variables_.reserve(variables);
  watches_.reserve(10 * variables);
  clauses_.reserve(6 * variables);
  requirements_.reserve(8 * variables);
  dependents_.reserve(4 * variables);
}

Lit Solver::new_literal(Role role) {
  const Lit lit{checked(values_.size())};
  for (int sign = 0; sign < 2; ++sign) {
    values_.push_back(unassigned);
    slots_.emplace_back();
  }
  variables_.emplace_back().role = role;
  involvement_.push_back(0);
  return lit;
}

void Solver::widen_watches(Slot& slot) {
  const auto moved = checked(watches_.size());
  slot.watch_capacity = std::max(3U, 2 * slot.watch_capacity);
  watches_.resize(moved + slot.watch_capacity);
  std::copy_n(&watches_[slot.watches], slot.watch_count, &watches_[moved]);
  slot.watches = moved;
}

Solver::Reason Solver::attach(Lits clause, std::uint32_t glue) {
  if (clause.size() <= 2) {
    const Lit other = clause.size() == 2 ? clause[1] : Lit::no;
    const Reason kind = binary | (glue & of_goal);
    add_watch(clause[0], {other, kind});
    if (other != Lit::no) add_watch(other, {clause[0], kind});
    return binary | code(other);
  }
  const auto position = checked(clauses_.size());
  for (const std::size_t field : {clause.size(), std::size_t{glue}, std::size_t{2}})
    clauses_.push_back(Lit{static_cast<std::uint32_t>(field)});
  for (const Lit lit : clause) clauses_.push_back(lit);
  add_watch(clause[0], {clause[1], position});
  add_watch(clause[1], {clause[0], position});
  learnt_count_ += glue > 0 && glue != of_goal;
  return position;
}

void Solver::add_clause(Lits clause) {
#ifndef NDEBUG
  plain_clauses_.emplace_back(clause.begin(), clause.end());
#endif
  add_nogood(clause, 0);
}

void Solver::add_nogood(Lits clause, std::uint32_t glue) {
  if (on_clause) on_clause(clause);
  scratch_.clear();
  for (const Lit lit : clause) {
    if (always(lit)) return;
    if (!never(lit)) scratch_.push_back(lit);
  }
  if (scratch_.empty()) return fail({});
  // Watch the literals that are not false, or else those that backtracking frees first.
  const auto lifetime = [&](Lit lit) { return is_false(lit) ? level(lit) : ~0U; };
  for (std::size_t i = 0; i < 2 && i < scratch_.size(); ++i)
    for (std::size_t j = i + 1; j < scratch_.size() && is_false(scratch_[i]); ++j)
      if (lifetime(scratch_[j]) > lifetime(scratch_[i])) std::swap(scratch_[i], scratch_[j]);
  const Lit first = scratch_[0], second = scratch_.size() > 1 ? scratch_[1] : Lit::no;
  if (second == Lit::no && values_[code(first)] == 0) return assign(first, 0, decided);
  const Reason reason = attach(scratch_, glue);
  if (is_false(first))
    fail(scratch_);
  else if (!is_true(first) && is_false(second))
    assign(first, level(second), reason);
}

void Solver::add_lemma(Lits clause) {
  for (const Lit lit : clause) insist_on(positive(lit) ? ~lit : lit);
  add_clause(clause);
}

void Solver::add_requirement(Lit goal, Lits choices, bool any_order) {
  slots_[code(goal)].flags |= is_goal;
  const auto at = checked(requirements_.size());
  requirements_.push_back(Lit{at});
  requirements_.push_back(~goal);
  for (const Lit option : choices) {
    if (always(option) && (any_order || option == Lit::yes)) return requirements_.resize(at);
    if (!never(option)) requirements_.push_back(option);
  }
  const auto size = static_cast<std::uint32_t>(requirements_.size() - at - 2);
  if (!(slots_[code(goal)].flags & dormant)) add_nogood(Lits(&requirements_[at + 1], size + 1), of_goal);
  requirements_[at + 1] = Lit{2 * size + any_order};
  std::uint32_t& last = slots_[code(goal)].last_requirement;
  if (last) std::swap(requirements_[at], requirements_[last]);
  last = at;
}

void Solver::insist_on(Lit preferred) {
  if ((slots_[code(preferred)].flags | slots_[code(~preferred)].flags) & root) return;
  slots_[code(preferred)].flags |= root;
  roots_.push_back(preferred);
}

void Solver::assign(Lit lit, std::uint32_t at_level, Reason reason) {
  assert(values_[code(lit)] == unassigned && at_level <= depth());
  values_[code(lit)] = true_value;
  values_[code(~lit)] = false_value;
  Variable& state = variables_[variable(lit)];
  state.level = at_level;
  state.reason = reason;
  state.position = static_cast<std::uint32_t>(trail_.size());
  trail_.push_back(lit);
  if (options_.retracts && at_level > 0) record_dependence(lit);
}

void Solver::fail(Lits clause) {
  std::uint32_t highest = 0;
  for (const Lit lit : clause) highest = std::max(highest, level(lit));
  if (highest == 0) impossible_ = true;
  // Of several failures the lowest counts: undoing it undoes the others.
  if (failed_ && highest >= conflict_level_) return;
  failed_ = true;
  conflict_level_ = highest;
  conflict_.assign(clause.begin(), clause.end());
}

void Solver::propagate_clauses(Lit falsified) {
  const std::uint32_t begin = slots_[code(falsified)].watches, own_level = level(falsified);
  const std::uint32_t end = begin + slots_[code(falsified)].watch_count;
  ticks_ += 2 * std::uint64_t{end - begin};
  const Value* const value = values_.data();
  Watch* pool = watches_.data();
  std::uint32_t kept = begin, next = begin;
  while (next != end) {
    const Watch watch = pool[kept++] = pool[next++];
    const Value blocker = value[code(watch.blocker)];
    if (blocker > 0) continue;
    if (watch.clause & binary) {
      if (blocker == 0) {
        assign(watch.blocker, own_level, binary | code(falsified));
        continue;
      }
      const Lit pair[] = {falsified, watch.blocker};
      fail(pair);
      break;
    }
    const std::span<Lit> clause = literals(watch.clause);
    const Lit other{code(clause[0]) ^ code(clause[1]) ^ code(falsified)};
    pool[kept - 1].blocker = other;
    if (value[code(other)] > 0) continue;

    const auto size = static_cast<std::uint32_t>(clause.size()), resume = code(clauses_[watch.clause + 2]);
    std::uint32_t at = resume;
    while (at < size && value[code(clause[at])] < 0) ++at;
    if (at == size) {
      for (at = 2; at < resume && value[code(clause[at])] < 0;) ++at;
      if (at == resume) at = size;
    }
    clause[0] = other;
    clause[1] = falsified;
    if (at < size) {
      clauses_[watch.clause + 2] = Lit{at};
      std::swap(clause[1], clause[at]);
      --kept;
      add_watch(clause[1], {other, watch.clause});
      pool = watches_.data();
    } else if (value[code(other)] == 0) {
      std::uint32_t highest = own_level;
      if (highest < depth())
        for (const Lit lit : clause.subspan(2)) highest = std::max(highest, level(lit));
      assign(other, highest, watch.clause);
    } else {
      fail(clause);
      break;
    }
  }
  while (next != end) pool[kept++] = pool[next++];
  slots_[code(falsified)].watch_count = kept - begin;
}

// A lazy assumption has become false: makes it at level 1 after all, or else finds a core.
void Solver::enforce(Lit lit) {
  if (level(lit) > 1) {
    undo_level(level(lit));
    return assign(~lit, 1, decided);
  }
  conflict_.assign(1, ~lit);
  core_.assign(1, lit);
  conflict_level_ = 1;
  failed_ = true;
}

void Solver::propagate() {
  while (head_ < trail_.size() && !failed_) {
    const Lit lit = trail_[head_++];
    if (lit == Lit::yes) continue;
    ++counters_.propagations;
    const Slot& slot = slots_[code(lit)];
    if (slot.groups && level(lit) == 0) violated_.push_back(lit);
    if ((slot.groups & groups_) && depth() > 0) {
      enforce(lit);
      continue;
    }
    const unsigned flags = slot.flags;
    if (slots_[code(~lit)].watch_count) propagate_clauses(~lit);
    if (failed_ || !(flags & (is_goal | watched | urgent))) continue;
    slots_[code(lit)].flags |= wanted;
    if (flags & dormant) wake(lit);
    if (flags & urgent) urgent_.push_back(lit);
    if ((flags & folded) && theory_->unfold(lit)) {
      slots_[code(lit)].flags &= ~folded;
      ++counters_.goals;
    }
    if (flags & watched) theory_->notify(lit);
  }
}

void Solver::open_level() { levels_.push_back({trail_.size(), scanned_, swept_, proved_.size()}); }

void Solver::unassign(Lit lit) {
  Variable& state = variables_[variable(lit)];
  values_[code(lit)] = values_[code(~lit)] = unassigned;
  state.last_value = positive(lit);
  if (state.activity > 0 && !state.heap_position) heap_insert(variable(lit));
}

void Solver::backtrack(std::uint32_t target) {
  if (depth() <= target) return;
  if (conflict_level_ > target) failed_ = false;
  const Level start = levels_[target];
  levels_.resize(target);
  std::size_t kept = start.trail;
  for (std::size_t i = start.trail; i < trail_.size(); ++i) {
    const Lit lit = trail_[i];
    if (level(lit) > target) {
      unassign(lit);
      if (retracted_ && target > 0) undone_.push_back(lit);
    } else if (lit == Lit::yes) {
      --gaps_;
    } else {
      variables_[variable(lit)].position = static_cast<std::uint32_t>(kept);
      trail_[kept++] = lit;
    }
  }
  trail_.resize(kept);
  head_ = std::min(head_, start.trail);
  scanned_ = std::min(scanned_, start.scanned);
  swept_ = std::min(swept_, start.swept);

  drop_goals();
  if (target < verified_depth_) retracted_ = true, verified_depth_ = target;
  for (; proved_.size() > start.proved; proved_.pop_back()) {
    slots_[code(proved_.back())].proof = 0;
    if (retracted_ && is_true(proved_.back())) unsettled_.push_back(proved_.back());
  }
  if (target > 0) return;
  retracted_ = resumable_ = false;
  dependents_.resize(1);
  undone_.clear();
  unsettled_.clear();
  next_refinement_ = live_dependents_ = 0;
  fresh_work_ = work();
}

}  // namespace boolfit::cdcl
