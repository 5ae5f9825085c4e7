#include "boolfit/analysis/simulation.hpp"

#include <catch2/catch.hpp>

#include "analysis/plate.hpp"
#include "boolfit/model/error.hpp"
#include "examples.hpp"

using namespace boolfit;
using namespace boolfit::examples;

namespace {

unsigned measured_state(const TimePoint& point) {
  unsigned state = 0;
  for (const auto& [node, value] : point.measurements) state |= unsigned{value > 0.5} << node;
  return state;
}

/// The nodes that `from` leads to along a network's edges, or against them.
State connected(const Network& network, const std::vector<Node>& from, bool forward) {
  State reached(network.functions.size());
  for (const Node node : from) reached.set(node);
  for (std::size_t pass = 0; pass < reached.size(); ++pass)
    for (Node target = 0; target < reached.size(); ++target)
      for (const Term& term : network.functions[target])
        for (const Literal literal : term)
          if (reached[forward ? literal.node : target]) reached.set(forward ? target : literal.node);
  return reached;
}

}  // namespace

TEST_CASE("conditions are read as people write them") {
  Pkn pkn = named({"egf", "Ca2+", "raf", "pi", "p"});
  pkn.add_edge({0, true}, 2);
  const Treatments treatments(pkn, {0, 1}, {2}, false);
  CHECK(treatments.parse("none").clamps == std::vector<Literal>{{0, false}, {1, false}});
  CHECK(treatments.parse(" RAFi + egf").name == "egf + rafi");
  CHECK(treatments.parse("Ca2++egf").clamps == std::vector<Literal>{{0, true}, {1, true}});
  CHECK(treatments.parse("raf+rafi").clamp(2) == false);
  CHECK_THROWS_WITH(treatments.parse("egf+mek"), Catch::Contains("'mek'"));
  CHECK_THROWS_WITH(treatments.parse("pi"), Catch::Contains("could stimulate"));

  CHECK(treatments.unmeasured({2, 1}).size() == 8);
  const std::vector<Experiment> measured{treatments.parse("egf")};
  CHECK(treatments.unmeasured({1, 0}, measured).size() == 2);
  Random random(1);
  CHECK(treatments.draw(8, random).size() == 8);
  CHECK_THROWS_AS(treatments.draw(9, random), InputError);

  const Pkn large = complete_pkn(40);
  const auto nodes = named_nodes(large, large.names());
  CHECK_THROWS_AS(Treatments(large, nodes, nodes, false).unmeasured({40, 40}), InputError);
}

TEST_CASE("each simulated state is reachable from the one before") {
  const Pkn pkn = complete_pkn(6);
  const Treatments treatments(pkn, {0}, {3}, false);
  const Dataset plan = treatments.dataset(
      {timed(treatments.parse("n0"), {0, 1, 2, 4}), timed(treatments.parse("n3i"), {0, 1, 5})},
      {0, 1, 2, 3, 4, 5});
  Random random(2);
  std::size_t moves = 0;
  for (int trial = 0; trial < 300; ++trial) {
    SimulationOptions options;
    options.semantics = static_cast<Semantics>(trial % 3);
    const Network network = any_network(6, random);
    for (const Experiment& experiment :
         simulate(network, State(6, random.below(64)), plan, options, random).experiments) {
      for (std::size_t t = 1; t < experiment.points.size(); ++t) {
        const unsigned from = measured_state(experiment.points[t - 1]),
                       to = measured_state(experiment.points[t]);
        REQUIRE(reachable(network, experiment, from, options.semantics).contains(to));
        moves += from != to;
      }
    }
  }
  CHECK(moves > 300);
}

TEST_CASE("the ODEs follow the multilinear extension of the Hill functions") {
  // a and b rise as 1 - exp(-t). c = a & b | a & !b is just a, although its terms overlap, so it moves as d
  // does.
  const Network network{
      {{}, {{{0, true}}}, {{{0, true}}}, {{{1, true}, {2, false}}, {{1, true}, {2, true}}}, {{{1, true}}}}};
  const Pkn pkn = named({"s", "a", "b", "c", "d"});
  const Treatments treatments(pkn, {0}, {}, false);
  SimulationOptions options;
  options.ode = Hill{3, 0.5};
  options.rate = 0.5;
  Random random(0);
  const Dataset data =
      simulate(network, State(5), treatments.dataset({timed(treatments.parse("s"), {0, 4})}, {1, 3, 4}),
               options, random);
  double expected = 0;
  for (int step = 0; step < 20000; ++step) {
    const double cube = std::pow(1 - std::exp(-1e-4 * step), 3);
    expected += 1e-4 * (1.125 * cube / (cube + 0.125) - expected);
  }
  const auto& values = data.experiments[0].points[1].measurements;
  CHECK(values[0].value == Approx(1 - std::exp(-2)).margin(1e-3));
  CHECK(values[1].value == Approx(expected).margin(1e-3));
  CHECK(values[2].value == Approx(expected).margin(1e-3));
}

TEST_CASE("noise comes in the shares asked for, and long runs are refused") {
  const Network still{std::vector<Function>(1)};
  Dataset plan{{}, {}, {0}, {{}}};
  for (int time = 0; time < 10000; ++time) plan.experiments[0].points.push_back({1.0 * time, {}});
  SimulationOptions options;
  options.noise = {0.4, 0.1, 0, 0.2};
  Random random(3);
  double kept = 0, flipped = 0;
  const Dataset data = simulate(still, State(1), plan, options, random);
  for (const TimePoint& point : data.experiments[0].points) {
    kept += static_cast<double>(point.measurements.size());
    flipped += measured_state(point);
  }
  CHECK(kept == Approx(8000).margin(200));
  CHECK(flipped == Approx(800).margin(120));
  options.rate = 1000;
  CHECK_THROWS_AS(simulate(still, State(1), plan, options, random), InputError);
}

TEST_CASE("random networks are admissible") {
  Random random(4);
  std::size_t literals = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Pkn pkn = named({"a", "b", "c", "d", "e", "f", "g"});
    for (int edge = 0; edge < 14; ++edge)
      pkn.add_edge({static_cast<Node>(random.below(7)), random.chance(0.5)}, random.below(7));
    const Network network = random_network(pkn, {0, 1}, {5, 6}, random);
    const State controlled = connected(network, {0, 1}, true), observed = connected(network, {5, 6}, false);
    for (Node node = 0; node < 7; ++node) {
      State used(7);
      for (const Term& term : network.functions[node]) {
        for (const Literal literal : term) {
          REQUIRE(std::count(pkn.regulators(node).begin(), pkn.regulators(node).end(), literal));
          REQUIRE((controlled[literal.node] && observed[node] && !used.test_set(literal.node)));
        }
      }
    }
    literals += network.size();
  }
  CHECK(literals > 600);
}

TEST_CASE("an outlook covers every reachable state and every attractor") {
  const Pkn pkn = complete_pkn(5);
  const auto conditions = Treatments(pkn, {0}, {2, 3}, false).unmeasured({1, 1});
  const Plate plate(conditions, 5, 100);
  Random random(5);
  std::size_t decided = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const Network network = any_network(5, random);
    const State start(5, random.below(32));
    const Outlook outlook(network, plate, start);
    for (std::size_t well = 0; well < conditions.size(); ++well) {
      const unsigned first = state_in_well(plate.start(start), well).to_ulong();
      const auto after = [&](unsigned state) {
        return reachable(network, conditions[well], state, Semantics::asynchronous);
      };
      const unsigned may_change = state_in_well(outlook.may_change, well).to_ulong();
      const unsigned off = state_in_well(outlook.may_end[0], well).to_ulong(),
                     on = state_in_well(outlook.may_end[1], well).to_ulong();
      decided += (may_change & (off ^ on)) != 0;
      for (const unsigned state : after(first)) {
        REQUIRE(((state ^ first) & ~may_change) == 0);
        if (((state & on) | (~state & off)) == 31) continue;
        const auto later = after(state);
        REQUIRE(std::any_of(later.begin(), later.end(),
                            [&](unsigned other) { return !after(other).contains(state); }));
      }
    }
  }
  CHECK(decided > 300);
}
