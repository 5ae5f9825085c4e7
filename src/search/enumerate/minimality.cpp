#include "search/enumerate/minimality.hpp"

#include <algorithm>

namespace boolfit::search {

Status find_avoiding(Subtree& subtree, std::span<const NodeTerm> terms) {
  constexpr std::uint64_t avoiding_effort = 100'000;
  Solver& solver = subtree.solver();
  solver.reset();
  std::vector<Lit> avoided;
  for (const NodeTerm term : terms) avoided.push_back(subtree.functions().uses(term));
  for (const Lit lit : avoided) solver.assume_lazily(~lit, term_avoided);
  Status status = Status::unknown;
  for (;;) {
    status = subtree.solve({}, term_avoided, solver.work() + avoiding_effort + 4 * solver.literal_count());
    if (status == Status::satisfiable ||
        (status == Status::unsatisfiable ? solver.core().empty() : avoided.empty()))
      break;
    // Give in on the last term that is in the way, or after a hard search on the later half.
    auto from = avoided.begin() + static_cast<std::ptrdiff_t>(avoided.size() / 2), to = avoided.end();
    if (status == Status::unsatisfiable) {
      to = std::find_first_of(avoided.rbegin(), avoided.rend(), solver.core().begin(), solver.core().end())
               .base();
      from = to - 1;
    }
    std::for_each(from, to, [&](Lit lit) { solver.assume_lazily(~lit, term_avoided, false); });
    avoided.erase(from, to);
  }
  for (const Lit lit : avoided) solver.assume_lazily(~lit, term_avoided, false);
  return status;
}

// Dynamic backtracking (Ginsberg 1993): a term is let in only as long as the terms that are still kept out
// make it necessary. So no solution has only some of the terms of the last one.
Status find_minimal(Subtree& subtree, std::vector<NodeTerm> terms, std::uint64_t effort) {
  Solver& solver = subtree.solver();
  const std::uint64_t deadline = solver.work() + effort;
  solver.reset();
  std::vector<Lit> others = subtree.functions().assume_only(std::move(terms)), optional;
  // Most terms are necessary for reasons that propagation sees at once.
  if (subtree.solve_relaxed(others, 0) == Status::unsatisfiable) return Status::unsatisfiable;
  for (const FunctionEncoder::Choice& choice : subtree.functions().choices())
    if (choice.is_term() && !solver.is_true(choice.used) && !solver.is_false(choice.used))
      optional.push_back(choice.used);
  solver.reset();
  for (const Lit term : optional) solver.assume_lazily(~term, term_avoided);
  for (const Lit other : others) solver.assume_lazily(other, term_foreign);

  std::unordered_map<Lit, std::vector<Lit>> reasons, dependents;
  Status status = Status::unsatisfiable;
  while ((status = subtree.solve({}, term_avoided | term_foreign, deadline)) == Status::unsatisfiable) {
    std::vector<Lit> reason = solver.core();
    std::erase_if(reason, [&](Lit lit) { return !solver.lazily_assumed(~lit, term_avoided); });
    if (reason.empty()) break;
    solver.withdraw();
    const Lit admitted = *std::max_element(reason.begin(), reason.end());
    std::erase(reason, admitted);
    solver.assume_lazily(~admitted, term_avoided, false);
    for (const Lit dependent : std::exchange(dependents[admitted], {})) {
      std::vector<Lit>& stale = reasons[dependent];
      if (std::find(stale.begin(), stale.end(), admitted) == stale.end()) continue;
      stale.clear();
      solver.assume_lazily(~dependent, term_avoided);
    }
    for (const Lit cause : reason) dependents[cause].push_back(admitted);
    reasons[admitted] = std::move(reason);
  }
  for (const Lit term : optional) solver.assume_lazily(~term, term_avoided, false);
  for (const Lit other : others) solver.assume_lazily(other, term_foreign, false);
  return status;
}

// The subtrees are disjoint, so the smallest part of a network may lie in any of them.
Subtree* least_within(Forest& forest, std::vector<NodeTerm> terms, std::uint64_t effort, Context& context) {
  Subtree* holder = nullptr;
  for (const auto& subtree : forest) {
    const Status status =
        find_minimal(*subtree, terms, effort + 40 * std::uint64_t{subtree->solver().literal_count()});
    context.count(subtree->take_counters());
    if (status == Status::unknown) return nullptr;
    if (status == Status::unsatisfiable) continue;
    holder = subtree.get();
    terms = holder->functions().network();
  }
  return holder;
}

}  // namespace boolfit::search
