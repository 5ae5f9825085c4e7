// Core-guided minimisation: each refutation of the soft literals raises the lower bound.

#include <algorithm>

#include "search/optimise/subtree.hpp"

namespace boolfit::search {

// Totalizers are made once the search has moved on from their cores, before much rests on those nodes. But
// now and then it is let run to a model, for the sake of the upper bound.
bool Subtree::refine(bool solved) {
  if (!minimising_ || solver().work() - last_model_ > 4 * std::uint64_t{solver().literal_count()})
    return false;
  const bool moved_on = std::exchange(refined_bound_, minimising_->bound()) == minimising_->bound();
  return (solved || moved_on) && minimising_->add_totalizers(solver());
}

// A smaller core gives a smaller totalizer and leaves more for the next core. The cheapest members matter
// most.
void Subtree::shrink(std::vector<Lit>& members, Lits assumptions, std::uint64_t effort,
                     std::vector<Lit>& premises) {
  // It ends once so many members have proved necessary.
  const std::size_t trials = instance().tuning().shrinking_trials;
  std::vector<Lit> trial;
  for (std::size_t kept = 0; kept < std::min(members.size(), trials) && members.size() > 1;) {
    trial.assign(assumptions.begin(), assumptions.end());
    for (std::size_t i = 0; i < members.size(); ++i)
      if (i != kept) trial.push_back(~members[i]);
    const Status status = solve_relaxed(trial, solver().work() + effort);
    if (status != Status::unsatisfiable) {
      ++kept;
      continue;
    }
    const auto in_core = [&](Lit lit) {
      return std::find(solver().core().begin(), solver().core().end(), lit) != solver().core().end();
    };
    kept = std::count_if(members.begin(), members.begin() + static_cast<std::ptrdiff_t>(kept), in_core);
    std::erase_if(members, [&](Lit lit) { return !in_core(lit); });
    premises.clear();
    for (const Lit lit : assumptions)
      if (in_core(~lit)) premises.push_back(~lit);
  }
}

// Raises the bound by the core in hand, which took so much effort. Returns false if it has only assumptions.
bool Subtree::use_core(Objective& objective, Lits assumptions, const Target& target, std::uint64_t effort) {
  std::vector<Lit> members, premises;
  for (const Lit lit : solver().core())
    (solver().lazily_assumed(~lit, free_of_cost) ? members : premises).push_back(lit);
  std::sort(members.begin(), members.end(), [&](Lit a, Lit b) {
    return std::pair(objective.remaining(a), a) < std::pair(objective.remaining(b), b);
  });
  members.erase(std::unique(members.begin(), members.end()), members.end());
  const std::size_t wide_core = instance().tuning().wide_core;
  // Shrinking starts the search again, which is worth it in a large problem only after a hard one.
  const bool afresh =
      !instance().large() || (3 * members.size() > wide_core && 3 * effort > solver().assigned());
  if (afresh) {
    shrink(members, assumptions, std::min<std::uint64_t>(effort / (5 * members.size() + 5) + 40, 400),
           premises);
    solver().reset();
  }
  if (target.premises) target.premises->insert(target.premises->end(), premises.begin(), premises.end());
  if (members.empty()) return false;
  if (!afresh) solver().withdraw();
  // The core holds only under its premises.
  premises.insert(premises.end(), members.begin(), members.end());
  solver().add_nogood(premises, 0);
  ++encoding.counters.cores;
  objective.add_core(solver(), members);
  if (!afresh) return true;
  if (!instance().large()) objective.add_totalizers(solver());
  if (!target.premises) objective.harden(solver(), target.most());
  if (members.size() > wide_core) objective.stratify(solver());
  return true;
}

Status Subtree::minimise(Objective& objective, Lits assumptions, const Target& target,
                         std::uint64_t deadline) {
  while (objective.bound() <= target.most()) {
    if (target.best && objective.bound() >= *target.best) return solver().reset(), Status::satisfiable;
    const std::uint64_t start = solver().work();
    minimising_ = &objective;
    const Status status = solve(assumptions, free_of_cost, deadline);
    minimising_ = nullptr;
    if (status == Status::unknown) return solver().pause(), status;
    if (status == Status::unsatisfiable) {
      if (use_core(objective, assumptions, target, solver().work() - start)) continue;
      break;
    }
    last_model_ = solver().work();
    const Weight cost = objective.value(solver());
    if (target.best && cost < *target.best && instance().tuning().target_phases)
      solver().save_target_phases();
    target.on_model(cost);
    if (cost == objective.bound()) return status;
    if (!target.premises) objective.harden(solver(), target.most());
    objective.widen(solver());
  }
  return Status::unsatisfiable;
}

}  // namespace boolfit::search
