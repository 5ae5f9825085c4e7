#include "search/optimise/objective.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "clauses.hpp"

namespace boolfit::brute {
namespace {

struct CostTheory final : NoTheory {
  CostTheory(cdcl::Solver& owner, const Tuning& tuning) : solver(owner), objective(tuning) {}
  void notify(Lit lit) override { objective.notify(solver, lit); }

  cdcl::Status solve(unsigned groups) { return solver.solve(*this, {}, groups, cdcl::unlimited); }

  // Empty if there is no model.
  std::optional<Weight> minimise() {
    objective.begin(solver);
    for (;;) {
      if (solve(search::free_of_cost) == cdcl::Status::satisfiable) {
        if (objective.value(solver) == objective.bound()) return objective.bound();
        objective.widen(solver);
        continue;
      }
      const std::set<Lit> core(solver.core().begin(), solver.core().end());
      if (core.empty()) return std::nullopt;
      solver.reset();
      objective.add_core(solver, {core.begin(), core.end()});
    }
  }

  cdcl::Solver& solver;
  search::Objective objective;
};

}  // namespace

TEST_CASE("the objective finds the least cost, and a cap leaves exactly the models within it",
          "[objective]") {
  for (const std::uint64_t seed : seeds(300)) {
    CAPTURE(seed);
    Dice dice(seed);
    const unsigned variables = dice.between(4, 8);
    cdcl::Solver solver = random_solver(dice, variables);
    std::vector<Clause> clauses;
    while (clauses.size() < 2 * std::size_t{variables})
      solver.add_clause(clauses.emplace_back(random_clause(dice, variables, dice.between(2, 3))));
    // Literals repeat, come with both signs, or are constant.
    std::vector<std::pair<Lit, Weight>> payments;
    while (payments.size() < 2 * std::size_t{variables})
      payments.emplace_back(Lit{dice.below(2 * variables + 2)}, dice.below(30));
    std::multimap<Weight, unsigned> models;
    for (unsigned assignment = 0; assignment < 1U << variables; ++assignment) {
      Weight cost = 0;
      for (const auto& [lit, payment] : payments) cost += holds(lit, assignment) ? payment : 0;
      if (satisfies(assignment, clauses)) models.emplace(cost, assignment);
    }

    Tuning tuning;
    tuning.stratification = dice.below(2);
    CostTheory theory(solver, tuning);
    theory.objective.add(solver, payments);
    const Weight least = theory.minimise().value_or(-1);
    REQUIRE(least == (models.empty() ? -1 : models.begin()->first));
    if (models.empty()) continue;

    const Weight most = least + dice.below(25);
    theory.objective.cap(solver, most);
    std::set<unsigned> expected, found;
    for (const auto& [cost, assignment] : models)
      if (cost <= most) expected.insert(assignment);
    while (theory.solve(0) == cdcl::Status::satisfiable) {
      REQUIRE(found.insert(model_of(solver, variables)).second);
      Clause other;
      for (unsigned v = 1; v <= variables; ++v)
        other.push_back(with_value(Lit{2 * v}, !solver.is_true(Lit{2 * v})));
      solver.reset();
      solver.add_clause(other);
    }
    REQUIRE(found == expected);
  }
}

}  // namespace boolfit::brute
