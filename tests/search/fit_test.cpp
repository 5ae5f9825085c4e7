#include "boolfit/replay/replay.hpp"
#include "cases.hpp"

namespace boolfit::brute {
namespace {

/// Returns how many weights were left undecided.
std::size_t check_fits(Case& test, bool unruly) {
  const Problem& problem = test.problem;
  const FitOptions& options = test.options;
  const Family networks = random_networks(test, 8, unruly);
  std::map<std::size_t, Witness> witnesses;
  const bool certified = test.dice.percent(70);
  const WitnessSink sink = [&](std::size_t i, const Witness& witness) { witnesses[i] = witness; };
  const std::vector<Fit> fits = fit(problem, networks, options, certified ? sink : WitnessSink());
  REQUIRE(fits.size() == networks.size());
  const bool limited =
      options.max_states != FitOptions().max_states || options.max_work != FitOptions().max_work;

  std::size_t undecided = 0;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    const Network network = networks.network(i);
    INFO("network " << i << ": " << describe(network, problem.pkn));
    const Fit& found = fits[i];
    const Weight permissive =
        weight(problem, network, Semantics::permissive, options.factor).value_or(no_weight);
    const Weight exact = weight(problem, network, options.semantics, options.factor).value_or(no_weight);
    REQUIRE(found.permissive_weight.value_or(no_weight) == permissive);
    if (exact != no_weight) REQUIRE(found.bound <= exact);
    if (!found.weight && limited) {
      undecided += exact != no_weight;
      continue;
    }
    REQUIRE(found.weight.value_or(no_weight) == exact);
    if (exact == no_weight) continue;

    REQUIRE(found.true_positive() == (exact == permissive));
    REQUIRE(found.false_positive() == (exact > permissive));
    // The search for the obstacle can run out of work too.
    if (found.obstacle || options.max_work == FitOptions().max_work)
      REQUIRE(found.obstacle.has_value() == found.false_positive());
    if (found.obstacle)
      REQUIRE(found.obstacle->point + !ends_at_rest(problem.constraints.rest) <
              problem.data.experiments.at(found.obstacle->experiment).points.size());
    if (!certified) continue;
    REQUIRE(witnesses.contains(i));
    REQUIRE(replay(problem, network, witnesses[i], options.semantics, options.factor) == exact);
    REQUIRE(found.rmse == Approx(rmse(problem.data, witnesses[i].trace, options.factor)).margin(1e-12));
  }
  return undecided;
}

void check_ruly_fits(Case& test) { check_fits(test, false); }
void check_unruly_fits(Case& test) { check_fits(test, true); }

}  // namespace

TEST_CASE("weights and witnesses", "[fit][plain]") { for_each_case(500, 0, check_ruly_fits); }

TEST_CASE("weights of inadmissible networks", "[fit]") { for_each_case(500, 0, check_unruly_fits); }

TEST_CASE("weights with many regulators", "[fit][wide]") { for_each_case(50, wide_node, check_unruly_fits); }

TEST_CASE("weights of oscillating readouts", "[fit][oscillating]") {
  for_each_case(200, oscillating, check_unruly_fits);
}

TEST_CASE("weights with control nodes", "[fit][constraints]") {
  for_each_case(200, control_nodes, check_unruly_fits);
}

TEST_CASE("weights with steady states", "[fit][constraints]") {
  for_each_case(100, fixpoints, check_unruly_fits);
}

TEST_CASE("a weight past the limit of states is undecided or right", "[fit]") {
  const auto adjust = [](Case& test) { test.options.max_states = test.dice.between(1, 4); };
  for_each_case(200, 0, adjust, check_unruly_fits);
}

TEST_CASE("a weight past the limit of work is undecided or right", "[fit]") {
  std::size_t undecided = 0;
  const auto adjust = [](Case& test) {
    test.options.max_work = test.dice.between(1, 30);
    // Tables of states take no propagations.
    test.options.tuning.tabulated_nodes = 0;
  };
  for_each_case(100, 0, adjust, [&](Case& test) { undecided += check_fits(test, true); });
  CHECK(undecided > 0);
}

TEST_CASE("suspect measurements", "[suspects]") {
  for_each_case(300, every_constraint, [](Case& test) {
    const Problem& problem = test.problem;
    const FitOptions& options = test.options;
    const Family networks = random_networks(test, test.dice.between(1, 4), test.dice.percent(30));
    std::optional<Weight> least;
    std::string listed;
    for (std::size_t i = 0; i < networks.size(); ++i) {
      const auto own = score(problem, networks.network(i), options);
      if (own && (!least || own < least)) least = own;
      listed += describe(networks.network(i), problem.pkn) + "\n";
    }
    const Weight most = least.value_or(0) + test.options.weight_tolerance;
    INFO(listed << "weight at most " << most);
    const Suspects found = find_suspects(problem, networks, most, options);
    REQUIRE(found.proved);
    REQUIRE(describe(found.measurements, problem.pkn) ==
            describe(suspects(problem, networks, most, options), problem.pkn));
  });
}

}  // namespace boolfit::brute
