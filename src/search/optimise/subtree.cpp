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
  using enum Branch::About;
  double highest = -1;
  const auto consider = [&](Lit lit, const Branch& candidate) {
    // An edge decides many terms at once.
    const double merit = solver().involvement(lit) * (candidate.about == edge ? 4.0 : 1.0);
    if (solver().is_true(lit) || solver().is_false(lit) || merit <= highest) return;
    highest = merit;
    best = candidate;
  };
  for (const FunctionEncoder::Choice& choice : functions().choices())
    if (choice.is_term() || !choice.literals)
      consider(choice.used, {{choice.node, choice.literals}, choice.literals ? term : function});
  const Space& space = instance().space;
  for (Node node = 0; node < space.size(); ++node) {
    if (const Lit on = encoding.traces.starts()[node]; on != unmade) consider(on, {{node, 0}, start});
    for (std::uint32_t i = 0; i < space.regulators[node].size() && space.admissible; ++i)
      consider(functions().has_edge(node, i), {{node, bit(i)}, edge});
  }
  solver().reset();
  solver().fade_involvement();
  return best;
}

Lit Subtree::literal(const Branch& branch) {
  const auto [node, literals] = branch.term;
  switch (branch.about) {
    case Branch::About::term:
      return functions().uses(branch.term);
    case Branch::About::edge:
      return functions().has_edge(node, std::countr_zero(literals));
    case Branch::About::function:
      return functions().has_function(node);
    case Branch::About::start:
      return encoding.traces.start(node);
  }
  std::unreachable();
}

}  // namespace boolfit::search
