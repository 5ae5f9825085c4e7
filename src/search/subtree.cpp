#include "search/subtree.hpp"

#include <algorithm>

namespace boolfit::search {

namespace {

constexpr std::uint64_t avoiding_effort = 100'000;
// Shrinking ends once so many members have proved necessary.
constexpr std::size_t shrinking_trials = 4;
// A core is wide from 20 members on, and sooner where tests make small problems count as large.
constexpr std::size_t cells_per_core_member = 500;

}  // namespace

Subtree::Subtree(const Setting& setting) : Dynamics(setting) {
  weight.add(*this, payments());
  if (setting.sized)
    for (const Lit edge : edges_) add_size_literal(edge);
}

void Subtree::add_size_literal(Lit lit) {
  size_limit.add(*this, lit, 1);
  size.add(*this, lit, 1);
  if (setting_.size_price) weight.add(*this, lit, setting_.size_price);
}

void Subtree::notify(Lit lit) {
  weight.notify(*this, lit);
  size.notify(*this, lit);
  size_limit.notify(*this, lit);
  Dynamics::notify(lit);
}

// Counters are made once the search has moved on from their cores, before much rests on those nodes. But now
// and then it is let run to a solution, for the sake of the upper bound.
bool Subtree::refine(bool solved) {
  if (!minimising_ || work() - reported_ > 4 * std::uint64_t{literal_count()}) return false;
  const bool moved_on = std::exchange(refined_bound_, minimising_->bound()) == minimising_->bound();
  return (solved || moved_on) && minimising_->count_cores(*this);
}

// A smaller core gives a smaller counter and leaves more for the next core. The cheapest members matter most.
void Subtree::shrink(std::vector<Lit>& members, Lits assumptions, std::uint64_t effort,
                     std::vector<Lit>& premises) {
  std::vector<Lit> trial;
  for (std::size_t kept = 0; kept < std::min(members.size(), shrinking_trials) && members.size() > 1;) {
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

// Raises the bound by the core in hand, which took so much effort. Returns false if it has only assumptions.
bool Subtree::use_core(Objective& objective, Lits assumptions, const Target& target, std::uint64_t effort) {
  std::vector<Lit> members, premises;
  for (const Lit lit : core()) (doubted(lit, costly) ? members : premises).push_back(lit);
  std::sort(members.begin(), members.end(), [&](Lit a, Lit b) {
    return std::pair(objective.charge(a), a) < std::pair(objective.charge(b), b);
  });
  members.erase(std::unique(members.begin(), members.end()), members.end());
  const std::size_t wide_core = setting_.options.large_problem / cells_per_core_member;
  // Shrinking starts the search again, which is worth it in a large problem only after a hard one.
  const bool afresh = !large() || (3 * members.size() > wide_core && 3 * effort > assigned());
  if (afresh) {
    shrink(members, assumptions, std::min<std::uint64_t>(effort / (5 * members.size() + 5) + 40, 400),
           premises);
    reset();
  }
  if (target.premises) target.premises->insert(target.premises->end(), premises.begin(), premises.end());
  if (members.empty()) return false;
  if (!afresh) withdraw();
  // The core holds only under its premises.
  premises.insert(premises.end(), members.begin(), members.end());
  add_clause(premises);
  objective.add_core(*this, members);
  if (!afresh) return true;
  if (!large()) objective.count_cores(*this);
  if (!target.premises) objective.harden(*this, target.most());
  if (members.size() > wide_core) objective.stratify(*this);
  return true;
}

Outcome Subtree::minimise(Objective& objective, Lits assumptions, const Target& target,
                          std::uint64_t deadline) {
  while (objective.bound() <= target.most()) {
    if (target.best && objective.bound() >= *target.best) return reset(), Outcome::found;
    const std::uint64_t start = work();
    minimising_ = &objective;
    const Outcome outcome = search(assumptions, costly, deadline);
    minimising_ = nullptr;
    if (outcome == Outcome::stopped) return pause(), outcome;
    if (outcome == Outcome::refuted) {
      if (use_core(objective, assumptions, target, work() - start)) continue;
      break;
    }
    reported_ = work();
    const Weight sum = objective.value(*this);
    if (target.best && sum < *target.best) take_as_guide();
    target.on_solution(sum);
    if (sum == objective.bound()) return outcome;
    if (!target.premises) objective.harden(*this, target.most());
    objective.widen(*this);
  }
  return Outcome::refuted;
}

Outcome Subtree::find_avoiding(std::span<const NodeTerm> terms) {
  reset();
  std::vector<Lit> avoided;
  for (const NodeTerm term : terms) avoided.push_back(uses(term));
  for (const Lit lit : avoided) doubt(lit, unneeded);
  Outcome outcome = Outcome::stopped;
  for (;;) {
    outcome = search({}, unneeded, work() + avoiding_effort + 4 * literal_count());
    if (outcome == Outcome::found || (outcome == Outcome::refuted ? core().empty() : avoided.empty())) break;
    // Give in on the last term that is in the way, or after a hard search on the later half.
    auto from = avoided.begin() + static_cast<std::ptrdiff_t>(avoided.size() / 2), to = avoided.end();
    if (outcome == Outcome::refuted) {
      to = std::find_first_of(avoided.rbegin(), avoided.rend(), core().begin(), core().end()).base();
      from = to - 1;
    }
    std::for_each(from, to, [&](Lit lit) { doubt(lit, unneeded, false); });
    avoided.erase(from, to);
  }
  for (const Lit lit : avoided) doubt(lit, unneeded, false);
  return outcome;
}

// Dynamic backtracking (Ginsberg 1993): a term is let in only as long as the terms that are still kept out
// make it necessary. So no solution has only some of the terms of the last one.
Outcome Subtree::find_minimal(std::vector<NodeTerm> terms, std::uint64_t effort) {
  const std::uint64_t deadline = work() + effort;
  reset();
  std::vector<Lit> others = assume_only(std::move(terms)), doubtful;
  // Most terms are necessary for reasons that propagation sees at once.
  if (solve(others, 0, 0) == Outcome::refuted) return Outcome::refuted;
  for (const Choice& choice : choices())
    if (choice.is_term() && !is_true(choice.used) && !is_false(choice.used)) doubtful.push_back(choice.used);
  reset();
  for (const Lit term : doubtful) doubt(term, unneeded);
  for (const Lit other : others) doubt(~other, foreign);

  std::unordered_map<Lit, std::vector<Lit>> reasons, dependents;
  Outcome outcome = Outcome::refuted;
  while ((outcome = search({}, unneeded | foreign, deadline)) == Outcome::refuted) {
    std::vector<Lit> reason = core();
    std::erase_if(reason, [&](Lit lit) { return !doubted(lit, unneeded); });
    if (reason.empty()) break;
    withdraw();
    const Lit admitted = *std::max_element(reason.begin(), reason.end());
    std::erase(reason, admitted);
    doubt(admitted, unneeded, false);
    for (const Lit dependent : std::exchange(dependents[admitted], {})) {
      std::vector<Lit>& stale = reasons[dependent];
      if (std::find(stale.begin(), stale.end(), admitted) == stale.end()) continue;
      stale.clear();
      doubt(dependent, unneeded);
    }
    for (const Lit cause : reason) dependents[cause].push_back(admitted);
    reasons[admitted] = std::move(reason);
  }
  for (const Lit term : doubtful) doubt(term, unneeded, false);
  for (const Lit other : others) doubt(~other, foreign, false);
  return outcome;
}

// It grows, so that no search is started again for ever.
std::uint64_t Subtree::slice() {
  const std::uint64_t patience = setting_.options.patience;
  return patience + patience * literal_count() / 12'500 + ++slices_;
}

std::optional<Branch> Subtree::branch(Lits assumptions) {
  reset();
  std::optional<Branch> best;
  if (solve(assumptions, 0, 0) != Outcome::stopped) return reset(), best;
  double highest = -1;
  const auto consider = [&](Lit lit, const Branch& candidate) {
    if (is_true(lit) || is_false(lit) || activity(lit) <= highest) return;
    highest = activity(lit);
    best = candidate;
  };
  for (const Choice& choice : choices())
    if (choice.is_term() || !choice.literals) consider(choice.used, {{choice.node, choice.literals}});
  for (Node node = 0; node < space_.size(); ++node)
    if (starts_[node] != unmade) consider(starts_[node], {{node, 0}, true});
  reset();
  return best;
}

Lit Subtree::literal(const Branch& branch) {
  if (branch.start) return start(branch.term.node);
  return branch.term.literals ? uses(branch.term) : has_function(branch.term.node);
}

}  // namespace boolfit::search
