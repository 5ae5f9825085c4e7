#include "search/subtree.hpp"

#include <algorithm>

namespace boolfit::search {
double tune(const char* name, double fallback);

Subtree::Subtree(const Setting& setting) : Dynamics(setting) {
  if (!timeline_.strict)
    for (const auto& [reads, point, payment] : timeline_.observations)
      weight.add(*this, state(!reads, point), payment);
  if (setting.sized)
    for (const Lit edge : edges_) size.add(*this, edge, 1);
}

void Subtree::notify(Lit lit) {
  weight.notify(*this, lit);
  size.notify(*this, lit);
  Dynamics::notify(lit);
}

// A smaller core gives a smaller counter and leaves more for the next core.
void Subtree::shrink(std::vector<Lit>& members, Lits assumptions, std::uint64_t effort,
                     std::vector<Lit>& premises) {
  std::vector<Lit> trial;
  for (std::size_t kept = 0; kept < members.size() && members.size() > 1;) {
    trial.assign(assumptions.begin(), assumptions.end());
    for (std::size_t i = 0; i < members.size(); ++i)
      if (i != kept) trial.push_back(~members[i]);
    const Outcome outcome = solve(trial, 0, work() + effort);
    if (outcome != Outcome::refuted) {
      ++kept;
      continue;
    }
    const auto in_core = [&](Lit lit) {
      return std::find(core().begin(), core().end(), lit) != core().end();
    };
    kept = std::count_if(members.begin(), members.begin() + static_cast<std::ptrdiff_t>(kept), in_core);
    std::erase_if(members, [&](Lit lit) { return !in_core(lit); });
    premises.clear();
    for (const Lit lit : assumptions)
      if (in_core(~lit)) premises.push_back(~lit);
  }
}

Outcome Subtree::minimise(Objective& objective, Lits assumptions, const Target& target,
                          std::uint64_t deadline) {
  static const double shrink_effort = tune("SHRINK", 1);
  std::vector<Lit> members, premises;
  while (objective.bound() <= target.most()) {
    const std::uint64_t start = work();
    const Outcome outcome = search(assumptions, costly, deadline);
    if (outcome == Outcome::stopped) return outcome;
    if (outcome == Outcome::found) {
      const Weight sum = objective.value(*this);
      target.on_solution(sum);
      if (sum == objective.bound()) return outcome;
      if (!target.premises) objective.harden(*this, target.most());
      objective.widen(*this);
      continue;
    }
    members.clear();
    premises.clear();
    for (const Lit lit : core()) (doubted(lit, costly) ? members : premises).push_back(lit);
    std::sort(members.begin(), members.end(), [&](Lit a, Lit b) {
      return std::pair(objective.charge(a), a) < std::pair(objective.charge(b), b);
    });
    members.erase(std::unique(members.begin(), members.end()), members.end());
    if (shrink_effort > 0)
      shrink(members, assumptions,
             shrink_effort * std::min<std::uint64_t>((work() - start) / (members.size() + 1) + 200, 20000),
             premises);
    if (target.premises) target.premises->insert(target.premises->end(), premises.begin(), premises.end());
    if (members.empty()) break;
    // The core holds only under its premises.
    reset();
    premises.insert(premises.end(), members.begin(), members.end());
    add_clause(premises);
    objective.add_core(*this, members);
  }
  return Outcome::refuted;
}

// Dynamic backtracking (Ginsberg 1993): each choice that is made stays necessary while those in its reason
// are not, so no solution has only some of the terms of the last one.
Outcome Subtree::find_minimal(Lits assumptions, unsigned doubts, const Reluctance& reluctance, bool afresh,
                              std::uint64_t deadline) {
  reset();
  if (!std::exchange(doubt_new_choices_, true) || afresh) {
    for (const Choice& choice : choices())
      if (choice.literals) doubt(choice.used, unneeded);
    reasons_.clear();
    dependents_.clear();
  }
  const auto rating = [&](Lit lit) { return std::pair(reluctance(choices()[meaning(lit).a]), ~code(lit)); };
  for (;;) {
    const Outcome outcome = search(assumptions, doubts | unneeded, deadline);
    if (outcome != Outcome::refuted) return outcome;
    std::vector<Lit> reason = core();
    std::erase_if(reason, [&](Lit lit) { return !doubted(lit, unneeded) || doubted(lit, excluded); });
    if (reason.empty()) return outcome;
    reset();
    const Lit made =
        *std::min_element(reason.begin(), reason.end(), [&](Lit a, Lit b) { return rating(a) < rating(b); });
    std::erase(reason, made);
    doubt(made, unneeded, false);
    for (const Lit dependent : std::exchange(dependents_[made], {})) {
      std::vector<Lit>& stale = reasons_[dependent];
      if (std::find(stale.begin(), stale.end(), made) == stale.end()) continue;
      stale.clear();
      doubt(dependent, unneeded);
    }
    for (const Lit cause : reason) dependents_[cause].push_back(made);
    reasons_[made] = std::move(reason);
  }
}

Lit Subtree::branching_literal(Lits taken) {
  reset();
  Lit best = Lit::no;
  const auto consider = [&](Lit lit) {
    const auto same = [&](Lit other) { return variable(other) == variable(lit); };
    if (always(lit) || never(lit) || doubted(lit, excluded) || std::any_of(taken.begin(), taken.end(), same))
      return;
    if (best == Lit::no || activity(lit) > activity(best)) best = lit;
  };
  for (const Choice& choice : choices()) consider(choice.used);
  for (const Lit start : starts_)
    if (start != unmade) consider(start);
  return best;
}

}  // namespace boolfit::search
