#include <algorithm>

#include "cases.hpp"

namespace boolfit::brute {
namespace {

void require_members(const Case& test, const Family& found, const Family& family) {
  const std::string surplus = not_among(lines(found, test.problem.pkn), lines(family, test.problem.pkn));
  CAPTURE(surplus);
  REQUIRE(surplus.empty());
}

void require_same(const Case& test, const Family& found, const Family& family) {
  const auto listed = lines(found, test.problem.pkn), expected = lines(family, test.problem.pkn);
  const std::string surplus = not_among(listed, expected), missing = not_among(expected, listed);
  CAPTURE(surplus, missing);
  REQUIRE(surplus.size() + missing.size() == 0);
}

void require_optimum(const Case& test, const Identification& result, const Answer& answer) {
  REQUIRE_FALSE(result.cancelled);
  REQUIRE(result.undecided == 0);
  // An empty family leaves nothing for a forced weight to describe.
  if (test.options.force_weight && answer.networks.empty()) return;
  REQUIRE(result.score.value_or(no_weight) == answer.score.value_or(no_weight));
  if (test.options.force_weight || answer.networks.empty()) return;
  REQUIRE(result.optimal);
  REQUIRE(result.bound == answer.score.value_or(no_weight));
}

/// The list is the whole family, or as many of its members as the limit allows.
void check_family(Case& test) {
  const Answer answer = brute::identify(test.problem, test.options);
  const Network known = answer.networks.empty() ? Network() : answer.networks.network(0);
  IdentifyOptions options = test.options;
  if (!answer.networks.empty() && test.dice.percent(50)) options.known_solution = &known;
  const Identification result = boolfit::identify(test.problem, options);
  INFO("the family has " << answer.networks.size() << ", the list " << result.networks.size());
  require_optimum(test, result, answer);
  const std::size_t limit = test.options.limit;
  if (limit && answer.networks.size() > limit) {
    require_members(test, result.networks, answer.networks);
    REQUIRE(result.networks.size() == limit);
    REQUIRE(result.cut);
    REQUIRE_FALSE(result.complete);
  } else {
    require_same(test, result.networks, answer.networks);
    REQUIRE(result.complete != result.cut);
    if (!limit || answer.networks.size() < limit) REQUIRE(result.complete);
  }

  if (!result.networks.empty() && !test.options.weight_tolerance && !test.options.force_weight)
    REQUIRE(result.weight.value_or(no_weight) ==
            weight(test.problem, result.networks.network(0), test.options.semantics, test.options.factor)
                .value_or(no_weight));

  const Pkn& pkn = test.problem.pkn;
  const Family canonical = result.networks.canonical(pkn);
  REQUIRE((canonical.terms() == result.networks.terms()));
  bool ordered = true;
  for (std::size_t i = 0; i < canonical.size(); ++i)
    ordered &= std::ranges::equal(canonical.row(i), result.networks.row(i));
  REQUIRE(ordered);
  if (!result.networks.empty() && !test.problem.data.experiments.empty())
    REQUIRE(result.rmse.value_or(-1) >= least_rmse(test.problem.data, test.options.factor) - 1e-12);

  if (test.options.count || test.options.selection == Selection::sample) {
    const Census counted = result.census.value_or(Census());
    REQUIRE(counted.exact);
    REQUIRE(describe(counted, pkn) == describe(census(answer.networks), pkn));
  }
}

/// What a run that was held back claims must still be true.
void check_claims(Case& test) {
  const Answer answer = brute::identify(test.problem, test.options);
  const Identification result = boolfit::identify(test.problem, test.options);
  // A score is that of some network, which must not be lost; and only a constraint can rule out the empty
  // one.
  if (!test.problem.data.experiments.empty()) REQUIRE(result.score.has_value());
  if (result.score) REQUIRE_FALSE(result.networks.empty());
  if (result.complete) require_same(test, result.networks, answer.networks);
  if (result.optimal) REQUIRE(result.score.value_or(no_weight) == answer.score.value_or(no_weight));
  if (answer.score) REQUIRE(result.bound <= answer.score.value_or(no_weight));
  if (!result.undecided && !result.cancelled) REQUIRE(result.complete);
  for (std::size_t i = 0; i < result.networks.size(); ++i) {
    const Network network = result.networks.network(i);
    INFO(describe(network, test.problem.pkn));
    const Weight own = score(test.problem, network, test.options).value_or(no_weight);
    REQUIRE(own != no_weight);
    REQUIRE(own <= result.score.value_or(no_weight) + test.options.weight_tolerance);
  }
}

CaseStep under(Semantics semantics) {
  return [semantics](Case& test) { test.options.semantics = semantics; };
}

CaseStep listing(Selection selection, bool count) {
  return [=](Case& test) {
    test.options.selection = selection;
    test.options.count = count;
    test.options.limit = test.dice.between(1, 5);
  };
}

}  // namespace

TEST_CASE("permissive families", "[identify][plain]") {
  for_each_case(400, 0, under(Semantics::permissive), check_family);
}

TEST_CASE("general families", "[identify][plain]") {
  for_each_case(400, 0, under(Semantics::general), check_family);
}

TEST_CASE("asynchronous families", "[identify][plain]") {
  for_each_case(200, 0, under(Semantics::asynchronous), check_family);
}

TEST_CASE("synchronous families", "[identify][plain]") {
  for_each_case(200, 0, under(Semantics::synchronous), check_family);
}

TEST_CASE("families behind false positives", "[identify]") {
  for_each_case(40, false_positives, check_family);
}

TEST_CASE("oscillating readouts", "[identify][oscillating]") {
  for_each_case(100, oscillating, under(Semantics::general), check_family);
  for_each_case(100, oscillating | every_constraint, check_family);
}

TEST_CASE("tolerances", "[identify]") { for_each_case(300, tolerances, check_family); }

TEST_CASE("forced weight and size", "[identify]") { for_each_case(200, forcing, check_family); }

TEST_CASE("partial functions", "[identify][constraints]") {
  for_each_case(200, partial_functions, check_family);
}

TEST_CASE("steady states", "[identify][constraints]") { for_each_case(200, fixpoints, check_family); }

TEST_CASE("control nodes", "[identify][constraints]") { for_each_case(200, control_nodes, check_family); }

TEST_CASE("no experiments", "[identify][constraints]") {
  for_each_case(100, no_experiments | fixpoints, check_family);
  for_each_case(50, no_experiments | every_constraint, check_family);
}

TEST_CASE("constraints together", "[identify][constraints]") {
  for_each_case(300, every_constraint, check_family);
}

TEST_CASE("a node with many regulators", "[identify][wide]") {
  for_each_case(20, wide_node, check_family);
  for_each_case(20, wide_node | forcing, check_family);
  for_each_case(20, wide_node | partial_functions, check_family);
}

TEST_CASE("larger search spaces", "[identify][large]") {
  for_each_case(3, large, check_family);
  for_each_case(2, large | wide_node, check_family);
}

TEST_CASE("limits", "[identify]") {
  for_each_case(200, tolerances, listing(Selection::first, false), check_family);
}

TEST_CASE("counts and frequencies", "[identify]") {
  for_each_case(200, every_constraint, listing(Selection::first, true), check_family);
}

TEST_CASE("samples", "[identify]") {
  for_each_case(100, tolerances, listing(Selection::sample, false), check_family);
}

TEST_CASE("diverse lists", "[identify]") {
  for_each_case(100, tolerances, listing(Selection::diverse, false), check_family);
}

TEST_CASE("a limited run repeats with one thread", "[identify]") {
  const auto adjust = [](Case& test) {
    listing(static_cast<Selection>(test.dice.below(3)), false)(test);
    test.options.threads = 1;
  };
  for_each_case(50, tolerances, adjust, [](Case& test) {
    require_same(test, boolfit::identify(test.problem, test.options).networks,
                 boolfit::identify(test.problem, test.options).networks);
  });
}

TEST_CASE("shards partition the family", "[identify]") {
  for_each_case(150, every_constraint, [](Case& test) {
    const Answer answer = brute::identify(test.problem, test.options);
    const unsigned count = test.dice.between(2, 5);
    Family joined(test.problem.pkn.size());
    for (unsigned index = 0; index < count; ++index) {
      // Parts run on different machines, so they must agree whatever their threads.
      test.options.threads = test.dice.between(1, 3);
      test.options.shard = {index, count};
      CAPTURE(index, count, test.options.threads);
      const Identification part = boolfit::identify(test.problem, test.options);
      require_optimum(test, part, answer);
      REQUIRE(part.complete);
      for (std::size_t i = 0; i < part.networks.size(); ++i) joined.add(part.networks.network(i));
    }
    CAPTURE(count);
    require_same(test, joined, answer.networks);
  });
}

TEST_CASE("search among given networks", "[identify]") {
  Family candidates;
  const auto adjust = [&](Case& test) {
    // Admissible networks, near misses, and a repeat.
    IdentifyOptions any = test.options;
    any.family = FamilyKind::all;
    any.semantics = Semantics::synchronous;
    any.weight_tolerance = 1'000'000;
    const Family admissible = brute::identify(test.problem, any).networks;
    candidates = random_networks(test, 5, test.dice.percent(30));
    for (int i = 0; i < 12 && !admissible.empty(); ++i)
      candidates.add(admissible.network(test.dice.below(admissible.size())));
    candidates.add(candidates.network(candidates.size() - 1));
    test.options.candidates = &candidates;
    test.options.count = test.dice.percent(20);
    test.options.limit = test.dice.percent(20) ? 2 : 0;
  };
  for_each_case(150, every_constraint, adjust, check_family);
}

TEST_CASE("the two-stage procedure keeps the true positives", "[identify]") {
  const auto adjust = [](Case& test) {
    test.options.true_positives = true;
    test.options.semantics = static_cast<Semantics>(test.dice.below(3));
    test.options.limit = test.dice.percent(25) ? 2 : 0;
  };
  for_each_case(200, every_constraint, adjust, [](Case& test) {
    const IdentifyOptions& options = test.options;
    IdentifyOptions first_stage = options;
    first_stage.semantics = Semantics::permissive;
    const Answer answer = brute::identify(test.problem, first_stage);
    Family kept(test.problem.pkn.size());
    for (std::size_t i = 0; i < answer.networks.size(); ++i) {
      const Network network = answer.networks.network(i);
      if (score(test.problem, network, options) <=
          answer.score.value_or(no_weight) + options.weight_tolerance)
        kept.add(network);
    }

    const Identification result = boolfit::identify(test.problem, options);
    require_optimum(test, result, answer);
    const std::size_t checked = result.true_positives.value_or(TruePositives()).checked;
    if (options.limit && answer.networks.size() > options.limit) {
      REQUIRE(checked == options.limit);
      REQUIRE(result.cut);
      require_members(test, result.networks, kept);
    } else {
      REQUIRE(checked == answer.networks.size());
      require_same(test, result.networks, kept);
    }
  });
}

TEST_CASE("undecided checks take claims away", "[identify]") {
  const auto adjust = [](Case& test) {
    test.options.max_states = test.dice.between(1, 4);
    test.options.semantics = static_cast<Semantics>(test.dice.below(3));
    // Networks are then ruled out one by one. Without strata, their cores may raise the bound by 1 at a time.
    test.options.tuning.stratum_conflicts = Tuning().stratum_conflicts;
  };
  for_each_case(200, tolerances, adjust, check_claims);
}

TEST_CASE("an oscillator that no check may decide ends the regress of events", "[identify]") {
  Case test = random_case(300'535, tolerances);
  test.options.max_states = 1;
  test.options.semantics = Semantics::asynchronous;
  check_claims(test);
}

TEST_CASE("a cancelled run claims only what is true", "[identify]") {
  std::atomic<bool> cancel;
  const auto adjust = [&](Case& test) {
    const unsigned reports = test.dice.below(6);
    cancel = reports == 0;
    test.options.cancel = &cancel;
    test.options.progress = [&cancel, left = reports](const Progress&) mutable {
      if (left == 1) cancel = true;
      left -= left > 0;
    };
  };
  for_each_case(100, tolerances, adjust, check_claims);
}

}  // namespace boolfit::brute
