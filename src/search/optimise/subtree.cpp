#include "search/optimise/subtree.hpp"

#include "search/encoding/payments.hpp"

namespace boolfit::search {

Subtree::Subtree(const Instance& instance)
    : encoding(instance), score(instance.tuning()), size(instance.tuning()), size_limit(instance.tuning()) {
  score.add(solver(), encode_payments(encoding));
  if (instance.sized)
    for (const Lit edge : functions().edges()) add_size_literal(edge);
}

void Subtree::add_size_literal(Lit lit) {
  size_limit.add(solver(), lit, 1);
  size.add(solver(), lit, 1);
  if (instance().size_price) score.add(solver(), lit, instance().size_price);
}

void Subtree::notify(Lit lit) {
  for (Objective* const objective : {&score, &size, &size_limit}) objective->notify(solver(), lit);
  encoding.notify(lit, [this](Lit counted) { add_size_literal(counted); });
}

Counters Subtree::counters() const {
  Counters all = encoding.counters;
  static_cast<cdcl::Counters&>(all) = solver().counters();
  return all;
}

// It grows, so that no search is started again for ever.
std::uint64_t Subtree::slice() {
  const std::uint64_t patience = instance().tuning().slice_work;
  return patience + patience * solver().literal_count() / 12'500 + ++slices_;
}

std::optional<Branch> Subtree::branch(Lits assumptions) {
  solver().reset();
  std::optional<Branch> best;
  if (solve_relaxed(assumptions, 0) != Status::unknown) return solver().reset(), best;
  double highest = -1;
  const auto consider = [&](Lit lit, const Branch& candidate) {
    if (solver().is_true(lit) || solver().is_false(lit) || solver().activity(lit) <= highest) return;
    highest = solver().activity(lit);
    best = candidate;
  };
  for (const FunctionEncoder::Choice& choice : functions().choices())
    if (choice.is_term() || !choice.literals) consider(choice.used, {{choice.node, choice.literals}});
  for (Node node = 0; node < instance().space.size(); ++node)
    if (const Lit start = encoding.traces.starts()[node]; start != unmade) consider(start, {{node, 0}, true});
  solver().reset();
  return best;
}

Lit Subtree::literal(const Branch& branch) {
  if (branch.start) return encoding.traces.start(branch.term.node);
  return branch.term.literals ? functions().uses(branch.term) : functions().has_function(branch.term.node);
}

}  // namespace boolfit::search
