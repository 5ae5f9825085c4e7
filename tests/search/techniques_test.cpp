// The techniques that only long searches use. Each test checks from the counters that it has reached one.

#include "boolfit/model/error.hpp"
#include "cases.hpp"
#include "oracle/planted.hpp"
#include "search/optimise/incumbent.hpp"
#include "search/optimise/local/simulator.hpp"
#include "search/optimise/race.hpp"

namespace boolfit::brute {
namespace {

std::uint64_t counter(const Identification& result, const std::string& name) {
  const auto& counters = result.statistics.counters;
  return std::map(counters.begin(), counters.end()).at(name);
}

IdentifyOptions counting() {
  IdentifyOptions options;
  options.threads = 1;
  options.count = true;
  options.limit = 1;
  return options;
}

void require_same_census(const Problem& problem, const Identification& a, const Identification& b) {
  REQUIRE(a.score.value_or(no_weight) == b.score.value_or(no_weight));
  REQUIRE(a.census.value_or(Census()).exact);
  REQUIRE(describe(a.census.value_or(Census()), problem.pkn) ==
          describe(b.census.value_or(Census()), problem.pkn));
}

// One readout, whose regulators are twelve stimuli.
Problem crowded_problem(Dice& dice) {
  constexpr Node readout = 12;
  Problem problem;
  for (Node node = 0; node <= readout; ++node) problem.pkn.add_node("n" + std::to_string(node));
  for (Node node = 0; node < readout; ++node) {
    problem.pkn.add_edge({node, true}, readout);
    problem.data.stimuli.push_back(node);
  }
  problem.data.readouts = {readout};
  const Node a = dice.below(6), b = 6 + dice.below(6);
  for (int e = 0; e < 6; ++e) {
    Experiment& experiment = problem.data.experiments.emplace_back();
    for (Node node = 0; node < readout; ++node) experiment.clamps.push_back({node, dice.percent(70)});
    const double level = experiment.clamps[a].value && experiment.clamps[b].value ? 0.9 : 0.1;
    experiment.points = {{0, {{readout, 1 - level}}}, {1, {{readout, level}}}};
  }
  return problem;
}

}  // namespace

TEST_CASE("a node with twelve regulators", "[techniques][wide]") {
  std::uint64_t separations = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Dice dice(seed);
    const Problem problem = crowded_problem(dice);
    IdentifyOptions options;
    options.force_weight = 0;
    options.force_size = 2;
    const Identification result = boolfit::identify(problem, options);
    REQUIRE(lines(result.networks, problem.pkn) ==
            lines(brute::identify(problem, options).networks, problem.pkn));
    separations += counter(result, "separations");
  }
  REQUIRE(separations > 0);
}

TEST_CASE("deleting clauses and collecting the diagram's garbage change no answer", "[techniques]") {
  const Problem problem = plant({20, 10, 5, 4, Rest::both, 7}).problem;
  IdentifyOptions options = counting();
  options.tuning.learnt_clauses = options.tuning.zdd_vertices = 1 << 30;
  const Identification plain = boolfit::identify(problem, options);
  REQUIRE(counter(plain, "deleted_clauses") + counter(plain, "zdd_collections") == 0);
  options.tuning.learnt_clauses = options.tuning.zdd_vertices = 0;
  options.tuning.restart_conflicts = 1;
  const Identification tidy = boolfit::identify(problem, options);
  require_same_census(problem, plain, tidy);
  CHECK(counter(tidy, "deleted_clauses") > 0);
  CHECK(counter(tidy, "zdd_collections") > 0);
}

TEST_CASE("truth tables and dormant goals change no answer", "[techniques]") {
  const Problem problem = plant({14, 8, 4, 4, Rest::both, 7}).problem;
  IdentifyOptions options = counting();
  options.tuning.tabled_regulators = options.tuning.dormancy_work = options.tuning.dormancy_delay = 0;
  const Identification plain = boolfit::identify(problem, options);
  REQUIRE(counter(plain, "dormant_goals") == 0);
  options.tuning.tabled_regulators = 8;
  options.tuning.dormancy_work = 1;
  const Identification sleepy = boolfit::identify(problem, options);
  require_same_census(problem, plain, sleepy);
  CHECK(counter(sleepy, "dormant_goals") > 0);
  CHECK(counter(sleepy, "goals_unfolded") != counter(plain, "goals_unfolded"));
}

TEST_CASE("dropping a node's moves leaves the others in their updates", "[techniques]") {
  // Node 0 moves alone, then 1, 2 and 3 together, then 0 and 1.
  std::vector<search::Scenario::Move> moves{{0, {0, true}, false},  {0, {1, true}, false},
                                            {0, {2, true}, true},   {0, {3, true}, true},
                                            {0, {0, false}, false}, {0, {1, false}, true}};
  search::keep_moves(moves, std::vector<char>{1, 0, 1, 1});
  std::vector<std::pair<Node, bool>> kept;
  kept.reserve(moves.size());
  for (const auto& move : moves) kept.emplace_back(move.gives.node, move.joins);
  CHECK(kept == std::vector<std::pair<Node, bool>>{{0, false}, {2, false}, {3, true}, {0, false}});
}

TEST_CASE("a copy that falls behind in the exchange of clauses still finds the optimum", "[techniques]") {
  using namespace search;
  const Problem problem = plant({20, 10, 5, 4, Rest::both, 7}).problem;
  IdentifyOptions options = counting();
  options.tuning.exchange_backlog = 8;
  const Space space(problem, 0, true);
  const Timeline timeline(problem, space, options, Leniency::all);
  const Instance instance{problem, space, timeline, options, options.semantics};
  Subtree ahead(instance), behind = ahead;
  Exchange exchange(ahead);
  Exchange::Member first, second;
  // Its soft literals are only assumed, so all that it learns holds for the other too.
  ahead.score.begin(ahead.solver());
  for (int round = 0; round < 60; ++round) {
    ahead.solve({}, free_of_cost, ahead.solver().work() + 500);
    ahead.solver().reset();
    exchange.trade(ahead, first);
  }
  behind.solve({}, 0);
  behind.solver().reset();
  exchange.trade(behind, second);
  CHECK(behind.counters().dropped_clauses > 0);
  CHECK(behind.counters().imported_clauses > 0);
  behind.score.begin(behind.solver());
  REQUIRE(behind.minimise(behind.score, {}, {[] { return Weight{1} << 40; }, [](Weight) {}}, unlimited) ==
          Status::satisfiable);
  CHECK(behind.score.bound() == boolfit::identify(problem, options).score.value_or(no_weight));
}

TEST_CASE("threads that overflow the exchange find the same family", "[techniques][threads]") {
  const Problem problem = plant({14, 6, 5, 3, Rest::none, 3}).problem;
  IdentifyOptions options = counting();
  const Identification alone = boolfit::identify(problem, options);
  options.threads = 4;
  options.tuning.slice_work = 300;
  options.tuning.exchange_backlog = 1;
  require_same_census(problem, alone, boolfit::identify(problem, options));
}

TEST_CASE("runners that take turns in a race find the optimum", "[techniques]") {
  using namespace search;
  const Problem problem = plant({20, 10, 5, 4, Rest::both, 7}).problem;
  const IdentifyOptions options = counting();
  const Space space(problem, 0, true);
  const Timeline timeline(problem, space, options, Leniency::all);
  const Instance instance{problem, space, timeline, options, options.semantics};
  Context context(options);
  Race race(&Subtree::score, context);
  Race::Runner runners[] = {Race::Runner(0), race.admit()};
  std::unique_ptr<Subtree> owned = std::make_unique<Subtree>(instance), other;
  owned->score.begin(owned->solver());
  const auto lap = [](Subtree& subtree, std::uint64_t work) {
    return subtree.minimise(subtree.score, {}, {[] { return Weight{1} << 40; }, [](Weight) {}},
                            subtree.solver().work() + work);
  };
  // The owner stops short of the end, so that the result must be handed to it.
  for (int round = 0; race.meet(runners[0], owned) == Status::unknown; ++round) {
    if (round < 20) REQUIRE(lap(*owned, 500) == Status::unknown);
    race.meet(runners[1], other);
    if (const Status status = lap(*other, 500); status != Status::unknown)
      race.finish(std::exchange(other, nullptr), status);
  }
  CHECK(context.counters().imported_clauses > 0);
  CHECK(owned->score.bound() == boolfit::identify(problem, options).score.value_or(no_weight));
}

TEST_CASE("threads that race find the same family", "[techniques][threads]") {
  const Problem problem = plant({14, 8, 4, 4, Rest::both, 7}).problem;
  IdentifyOptions options = counting();
  options.size_price = 5;
  const Identification alone = boolfit::identify(problem, options);
  options.threads = 4;
  options.tuning.slice_work = 300;
  options.tuning.annealing_delay = 0;
  require_same_census(problem, alone, boolfit::identify(problem, options));
}

TEST_CASE("the simulator takes the timing of a trace that it would not find by itself", "[techniques]") {
  using namespace search;
  // The readout rises late and falls again, so its hidden brake must wait.
  Problem problem;
  const Node stimulus = problem.pkn.add_node("s"), brake = problem.pkn.add_node("b"),
             readout = problem.pkn.add_node("r");
  problem.pkn.add_edge({stimulus, true}, brake);
  problem.pkn.add_edge({stimulus, true}, readout);
  problem.pkn.add_edge({brake, false}, readout);
  problem.data.stimuli = {stimulus};
  problem.data.readouts = {readout};
  problem.constraints.rest = Rest::both;
  Experiment& experiment = problem.data.experiments.emplace_back();
  experiment.clamps = {{stimulus, true}};
  for (const double level : {0, 0, 0, 1, 0, 0, 0, 0, 0})
    experiment.points.push_back({static_cast<double>(experiment.points.size()), {{readout, level}}});
  const IdentifyOptions options = counting();
  const Space space(problem, 0, true);
  const Timeline timeline(problem, space, options, Leniency::all);
  const Instance instance{problem, space, timeline, options, options.semantics};
  Subtree subtree(instance);
  subtree.score.begin(subtree.solver());
  REQUIRE(subtree.minimise(subtree.score, {}, {[] { return Weight{0}; }, [](Weight) {}}, unlimited) ==
          Status::satisfiable);
  Solution solution = solution_of(subtree);
  settle(solution.witness, space.network(solution.terms), instance);

  const Schedule schedule(instance);
  Simulator simulator(instance, schedule);
  simulator.load(solution.terms, solution.witness.rest);
  REQUIRE(simulator.score() > 0);
  simulator.follow(solution.witness);
  CHECK(simulator.score() == 0);
}

TEST_CASE("following a network that is not the best stops the search", "[techniques]") {
  const Problem problem = plant({12, 6, 4, 0, Rest::both, 1}).problem;
  const Network empty{std::vector<Function>(problem.pkn.size())};
  IdentifyOptions options = counting();
  options.known_solution = &empty;
  REQUIRE_THROWS_WITH(boolfit::identify(problem, options), Catch::Contains("excludes the known solution"));
}

TEST_CASE("a stopped search lists its best network at that network's own weight", "[techniques]") {
  const Problem problem = plant({20, 10, 5, 2, Rest::both, 7}).problem;
  std::atomic<bool> cancel = false;
  IdentifyOptions options;
  options.threads = 1;
  options.size_price = 5;
  options.tuning.slice_work = 100;
  options.cancel = &cancel;
  options.progress = [&](const Progress& progress) { cancel = progress.best.has_value(); };
  const Identification result = boolfit::identify(problem, options);
  REQUIRE(result.cancelled);
  REQUIRE_FALSE(result.optimal);
  REQUIRE(result.networks.size() == 1);
  REQUIRE(result.weighed);
  const Weight weight = fit(problem, result.networks, {}).at(0).weight.value_or(no_weight);
  CHECK(result.weight.value_or(no_weight) == weight);
  CHECK(result.score.value_or(no_weight) ==
        weight + 5 * static_cast<Weight>(result.networks.network_size(0)));
}

TEST_CASE("a budget ends the search at the same point each time, with a network", "[.][long]") {
  const Problem problem = plant({40, 16, 6, 5, Rest::both, 3}).problem;
  IdentifyOptions options;
  options.threads = 1;
  options.size_price = 5;
  options.effort = 3e-4;
  options.tuning.annealing_delay = 0;
  options.tuning.slice_work = 5'000;
  options.semantics = GENERATE(Semantics::general, Semantics::synchronous);
  const Identification result = boolfit::identify(problem, options);
  REQUIRE(result.out_of_effort);
  CHECK_FALSE((result.cancelled || result.optimal || result.complete || result.minimal));
  REQUIRE(result.networks.size() == 1);
  CHECK(result.networks.network_size(0) > 0);
  CHECK(result.bound < result.score.value_or(0));
  CHECK(counter(result, "local_edits") > 0);
  CHECK(boolfit::identify(problem, options).statistics.counters == result.statistics.counters);
}

TEST_CASE("a tuning value outside its range is refused", "[techniques]") {
  IdentifyOptions options;
  options.tuning.box_terms = 33;
  REQUIRE_THROWS_AS(boolfit::identify(plant({}).problem, options), InputError);
}

}  // namespace boolfit::brute
