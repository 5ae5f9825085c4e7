#include "search/optimise/known_solution.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace boolfit::search {

std::optional<KnownSolution> KnownSolution::find(const Subtree& subtree, const Network& network,
                                                 Weight most) {
  const Space& space = subtree.instance().space;
  std::vector<std::vector<Mask>> functions(space.size());
  for (Node node = 0; node < space.size(); ++node)
    for (const Term& term : network.functions.at(node)) functions[node].push_back(space.mask(node, term));
  Subtree copy = subtree;
  const std::vector<Lit> assumptions = copy.functions().assume_network(functions);
  std::vector<Lit> premises;
  copy.score.begin(copy.solver());
  if (copy.minimise(copy.score, assumptions, {[=] { return most; }, [](Weight) {}, &premises}, unlimited) !=
      Status::satisfiable)
    return std::nullopt;

  KnownSolution known(subtree);
  NameTable::Numbering own;
  known.names_.update(copy.encoding, own);
  known.false_literals_.resize(2 * own.literals.size());
  for (std::uint32_t id = 1; id < own.literals.size(); ++id)
    for (const bool value : {false, true})
      known.false_literals_[code(with_value(Lit{2 * id}, value))] =
          copy.solver().is_false(with_value(own.literals[id], value));
  return known;
}

bool KnownSolution::denies(const Subtree& subtree, Lit lit) {
  names_.update(subtree.encoding, numbering_);
  const std::uint32_t named = code(with_value(Lit{2 * numbering_.ids[variable(lit)]}, positive(lit)));
  return lit == Lit::no || (named < false_literals_.size() && false_literals_[named]);
}

void KnownSolution::check(const Subtree& subtree, Lits clause) {
  // A check that was left undecided rules out what it cannot prove.
  if (subtree.encoding.counters.undecided) return;
  if (!std::ranges::all_of(clause, [&](Lit lit) { return denies(subtree, lit); })) return;
  std::string text;
  for (const Lit lit : clause) {
    const auto [kind, a, b] = subtree.encoding.meaning(lit);
    text += fmt::format(" {}({} {} {})", positive(lit) ? "" : "not ", static_cast<int>(kind), a, b);
  }
  throw std::logic_error("a clause excludes the known solution; its literals' meanings are" + text);
}

}  // namespace boolfit::search
