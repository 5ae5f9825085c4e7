#pragma once

#include <algorithm>

#include "oracle/random_case.hpp"
#include "search/cdcl/solver.hpp"

namespace boolfit::brute {

using cdcl::Lit;
using Clause = std::vector<Lit>;

/// For clauses that are all there from the start.
struct NoTheory : cdcl::Theory {
  bool unfold(Lit /*goal*/) override { return true; }
  void notify(Lit /*lit*/) override {}
  bool refine(bool /*solved*/) override { return false; }
};

/// Bit v - 1 of an assignment is the solver's variable v.
inline bool holds(Lit lit, unsigned assignment) {
  return ((2 * assignment + 1) >> variable(lit) & 1) == positive(lit);
}

inline bool satisfies(unsigned assignment, const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    bool met = false;
    for (const Lit lit : clause) met |= holds(lit, assignment);
    if (!met) return false;
  }
  return true;
}

inline Lit random_literal(Dice& dice, unsigned variables) { return Lit{2 + dice.below(2 * variables)}; }

inline Clause random_clause(Dice& dice, unsigned variables, unsigned length) {
  Clause clause;
  while (clause.size() < length) {
    const Lit lit = random_literal(dice, variables);
    if (std::ranges::none_of(clause, [&](Lit other) { return variable(other) == variable(lit); }))
      clause.push_back(lit);
  }
  return clause;
}

/// A solver with random options, and variables that every model assigns.
inline cdcl::Solver random_solver(Dice& dice, unsigned variables) {
  cdcl::Options options;
  options.retracts = dice.percent(40);
  options.restart_conflicts = dice.between(1, 15);
  options.longest_backjump = dice.below(6);
  options.minimisation_depth = dice.pick<unsigned>({0, 20});
  options.learnt_clauses = dice.pick<unsigned>({0, 2000});
  cdcl::Solver solver(options);
  for (unsigned v = 0; v < variables; ++v)
    solver.insist_on(with_value(solver.new_literal(), dice.percent(50)));
  return solver;
}

inline unsigned model_of(const cdcl::Solver& solver, unsigned variables) {
  unsigned assignment = 0;
  for (unsigned v = 0; v < variables; ++v) assignment |= unsigned{solver.is_true(Lit{2 * v + 2})} << v;
  return assignment;
}

}  // namespace boolfit::brute
