#include <catch2/catch.hpp>

#include "clauses.hpp"

namespace boolfit::brute {
namespace {

using cdcl::Status;
using cdcl::unlimited;

bool satisfiable(const std::vector<Clause>& clauses, unsigned variables) {
  for (unsigned assignment = 0; assignment < 1U << variables; ++assignment)
    if (satisfies(assignment, clauses)) return true;
  return false;
}

// Some literals are assumed at once, and some lazily.
void check_question(Dice& dice, cdcl::Solver& solver, std::vector<Clause> clauses, unsigned variables) {
  const Clause assumed = random_clause(dice, variables, dice.below(5));
  const std::size_t eager = dice.below(assumed.size() + 1);
  solver.reset();
  for (const Lit lit : std::span(assumed).subspan(eager)) solver.assume_lazily(lit, 1);
  NoTheory theory;
  const Status status = solver.solve(theory, std::span(assumed).first(eager), 1, unlimited);
  if (status == Status::satisfiable) {
    for (const Lit lit : assumed) clauses.push_back({lit});
    REQUIRE(satisfies(model_of(solver, variables), clauses));
  } else {
    REQUIRE(status == Status::unsatisfiable);
    for (const Lit lit : solver.core()) {
      REQUIRE(std::ranges::count(assumed, ~lit) == 1);
      clauses.push_back({~lit});
    }
    REQUIRE_FALSE(satisfiable(clauses, variables));
  }
  solver.reset();
  for (const Lit lit : assumed) solver.assume_lazily(lit, 1, false);
}

}  // namespace

TEST_CASE("the solver agrees with brute force on random clauses", "[solver]") {
  for (const std::uint64_t seed : seeds(300)) {
    CAPTURE(seed);
    Dice dice(seed);
    const unsigned variables = dice.between(5, 10);
    cdcl::Solver solver = random_solver(dice, variables);
    std::vector<Clause> clauses;
    for (int round = 0; round < 6; ++round) {
      solver.reset();
      for (unsigned more = variables; more--;)
        solver.add_clause(clauses.emplace_back(random_clause(dice, variables, dice.between(2, 4))));
      check_question(dice, solver, clauses, variables);
    }
  }
}

TEST_CASE("a goal is proved only without circularity", "[solver]") {
  for (const std::uint64_t seed : seeds(300)) {
    CAPTURE(seed);
    Dice dice(seed);
    const unsigned goals = dice.between(2, 9);
    cdcl::Solver solver = random_solver(dice, 0);
    for (unsigned g = 0; g < goals; ++g) solver.make_goal(solver.new_literal());
    // Each is a goal, then its options.
    std::vector<std::pair<Lit, Clause>> requirements;
    for (unsigned count = dice.between(goals, 2 * goals); count--;) {
      auto& [goal, options] = requirements.emplace_back(Lit{2 + 2 * dice.below(goals)}, Clause());
      for (unsigned g = 0; g < goals; ++g)
        if (Lit{2 + 2 * g} != goal && dice.percent(40)) options.push_back(Lit{2 + 2 * g});
      solver.require(goal, options);
    }
    unsigned provable = 0;
    for (unsigned round = 0; round < goals; ++round) {
      unsigned blocked = 0;
      for (const auto& [goal, options] : requirements)
        if (!satisfies(provable, {options})) blocked |= 1U << (variable(goal) - 1);
      provable = ~blocked;
    }
    NoTheory theory;
    for (unsigned g = 0; g < goals; ++g) {
      const Lit goal{2 + 2 * g};
      REQUIRE((solver.solve(theory, {&goal, 1}, 0, unlimited) == Status::satisfiable) ==
              holds(goal, provable));
    }
  }
}

TEST_CASE("a long refutation deletes clauses, and can be paused and copied", "[solver]") {
  constexpr unsigned holes = 6;
  cdcl::Options options;
  options.learnt_clauses = 20;
  cdcl::Solver solver(options);
  std::vector<Clause> pigeons(holes + 1);
  for (Clause& pigeon : pigeons) {
    while (pigeon.size() < holes) pigeon.push_back(solver.new_literal());
    solver.add_lemma(pigeon);
    for (const Clause* other = pigeons.data(); other != &pigeon; ++other)
      for (unsigned hole = 0; hole < holes; ++hole) solver.add_clause({~pigeon[hole], ~(*other)[hole]});
  }
  NoTheory theory;
  REQUIRE(solver.solve(theory, {}, 0, 100) == Status::unknown);
  solver.pause();
  cdcl::Solver copy = solver;
  REQUIRE(solver.solve(theory, {}, 0, unlimited) == Status::unsatisfiable);
  REQUIRE(copy.solve(theory, {}, 0, unlimited) == Status::unsatisfiable);
  CHECK(copy.work() == solver.work());
  CHECK(solver.counters().deleted_clauses > 0);
}

}  // namespace boolfit::brute
