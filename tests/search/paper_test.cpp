// The worked examples of Ostrowski et al. 2016, which hold the brute force to account as well.

#include "boolfit/replay/replay.hpp"
#include "cases.hpp"

namespace boolfit::brute {
namespace {

Experiment series(const std::vector<Literal>& clamps, const std::vector<std::vector<double>>& rows) {
  Experiment experiment{"series", clamps, {}};
  for (const auto& row : rows) {
    TimePoint point{static_cast<double>(experiment.points.size()), {}};
    for (Node node = 0; node < row.size(); ++node) point.measurements.push_back({node, row[node]});
    experiment.points.push_back(point);
  }
  return experiment;
}

/// Section 2.6, with its first two series or all four.
Problem toy(bool four_series) {
  Problem problem;
  Pkn& pkn = problem.pkn;
  const Node i = pkn.add_node("nI"), j = pkn.add_node("nJ"), a = pkn.add_node("nA"), b = pkn.add_node("nB");
  pkn.add_edge({i, false}, j);
  pkn.add_edge({j, true}, b);
  pkn.add_edge({a, true}, b);
  pkn.add_edge({i, true}, a);
  pkn.add_edge({b, false}, a);
  problem.data = {{i, j}, {}, {i, j, a, b}, {}};
  auto& experiments = problem.data.experiments;
  experiments.push_back(series({{i, false}, {j, true}}, {{0, 1, 0, 0}, {0, 1, 0, 1}}));
  experiments.push_back(series({{i, false}}, {{0, 0, 0, 0}, {0, 1, 0, 0}, {0, 1, 0, 1}}));
  if (!four_series) return problem;
  experiments.push_back(
      series({{i, true}}, {{1, 0, 0, 0}, {1, 0, 1, 0}, {1, 0, 1, 1}, {1, 0, 0, 1}, {1, 0, 0, 0}}));
  experiments.push_back(series({{i, true}, {j, true}}, {{1, 1, 0, 0}, {1, 1, 1, 1}, {1, 1, 0, 1}}));
  return problem;
}

Problem toy_with_error() {
  Problem problem = toy(true);
  Experiment& first = problem.data.experiments[0];
  first = series(first.clamps, {{0, 1, 0, 0}, {0, 1, 0, 1}, {0, 1, 0, 0.4}});
  return problem;
}

IdentifyOptions all_permissive() {
  IdentifyOptions options;
  options.semantics = Semantics::permissive;
  options.family = FamilyKind::all;
  options.threads = 1;
  return options;
}

/// Section 2.3: from 000 the only path is 010, 011, 001, 101, yet 111 is support-consistent.
struct ThreeNodes {
  ThreeNodes() {
    for (const char* name : {"x1", "x2", "x3"}) problem.pkn.add_node(name);
    problem.data = {{}, {}, {0, 1, 2}, {series({}, {{0.1, 0, 0.2}, {0.8, 0.9, 1}})}};
  }

  Problem problem;
  Network network{{{{{0, true}}, {{1, false}, {2, true}}},
                   {{{0, false}, {2, false}}},
                   {{{0, false}, {1, true}}, {{2, true}}}}};
};

}  // namespace

TEST_CASE("the toy has 12, 2 and 2 networks", "[paper]") {
  const auto [problem, count, least] = GENERATE(table<Problem, std::size_t, Weight>(
      {{toy(false), 12, 0}, {toy(true), 2, 0}, {toy_with_error(), 2, 10}}));
  const Answer answer = brute::identify(problem, all_permissive());
  CHECK(answer.networks.size() == count);
  CHECK(answer.score == least);
  const Identification result = boolfit::identify(problem, all_permissive());
  CHECK(result.weight == least);
  CHECK(lines(result.networks, problem.pkn) == lines(answer.networks, problem.pkn));
}

TEST_CASE("the toy's wrong measurement is found", "[paper]") {
  const Problem problem = toy_with_error();
  const Identification result = boolfit::identify(problem, all_permissive());
  // The paper gives roots of sums; there are 56 measurements.
  CHECK(least_rmse(problem.data, 100) * std::sqrt(56) == Approx(0.4));
  CHECK(result.rmse.value_or(0) * std::sqrt(56) == Approx(0.6));
  const Suspects found = find_suspects(problem, result.networks, 10, all_permissive());
  CHECK(describe(found.measurements, problem.pkn) == "e0 t2 nB=0.4 always missed; ");
}

TEST_CASE("samples of the toy's family are uniform", "[paper]") {
  const Problem problem = toy(false);
  IdentifyOptions options = all_permissive();
  options.selection = Selection::sample;
  options.limit = 1;
  std::map<std::string, int> drawn;
  for (options.seed = 0; options.seed < 1200; ++options.seed)
    ++drawn[lines(boolfit::identify(problem, options).networks, problem.pkn).at(0)];
  REQUIRE(drawn.size() == 12);
  double chi_squared = 0;
  for (const auto& [network, count] : drawn) chi_squared += (count - 100.0) * (count - 100.0) / 100;
  CHECK(chi_squared < 37.4);  // The 99.99th percentile at 11 degrees of freedom.
}

TEST_CASE_METHOD(ThreeNodes, "the three-node network is a false positive", "[paper]") {
  CHECK(weight(problem, network, Semantics::permissive, 100) == 0);
  // The best real path ends in 011, which contradicts the 0.8.
  CHECK(weight(problem, network, Semantics::general, 100) == 31);
  Family networks(3);
  networks.add(network);
  const Fit found = fit(problem, networks, {}).at(0);
  CHECK(found.permissive_weight == 0);
  CHECK(found.weight == 31);
  CHECK(found.false_positive());
}

TEST_CASE_METHOD(ThreeNodes, "replay accepts a real path and nothing else", "[replay]") {
  const auto run = [&](Semantics semantics, unsigned end, const std::vector<Update>& updates) {
    return replay(problem, network, {{{State(3, 0), State(3, end)}}, {{updates}}}, semantics, 100);
  };
  for (const Semantics exact : {Semantics::general, Semantics::asynchronous, Semantics::synchronous}) {
    CHECK(run(exact, 0b110, {{1}, {2}}) == 31);
    CHECK(run(exact, 0b101, {{1}, {2}, {1}, {0}}) == 41);
    CHECK_THROWS_WITH(run(exact, 0b111, {{1}, {2}, {0}}), Catch::Contains("x1 cannot change"));
    CHECK_THROWS_WITH(run(exact, 0b111, {{1}, {2}}), Catch::Contains("do not lead"));
    CHECK_THROWS_AS(run(exact, 0b110, {{1, 2}}), InvalidWitness);
    CHECK_THROWS_AS(run(exact, 0b110, {{3}}), InvalidWitness);
  }
  CHECK(run(Semantics::permissive, 0b111, {{1}, {2}, {0}}) == 0);
  CHECK_THROWS_WITH(run(Semantics::permissive, 0b111, {{2}, {1}, {0}}), Catch::Contains("x3 cannot change"));
  CHECK_THROWS_WITH(run(Semantics::permissive, 0b111, {{1}, {2}}), Catch::Contains("without being opened"));
  CHECK_THROWS_WITH(run(Semantics::permissive, 0b000, {{1}}), Catch::Contains("x2 cannot return"));
}

TEST_CASE_METHOD(ThreeNodes, "replay holds a witness to the experiments' rules", "[replay]") {
  problem.data.experiments = {series({{2, true}}, {{0}}), series({}, {{0}})};
  const auto run = [&](unsigned first, unsigned second) {
    return replay(problem, network, {{{State(3, first)}, {State(3, second)}}, {{}, {}}}, Semantics::general,
                  100);
  };
  CHECK(run(0b110, 0b011) == 50);
  CHECK_THROWS_WITH(run(0b010, 0b010), Catch::Contains("clamp"));
  CHECK_THROWS_WITH(run(0b110, 0b000), Catch::Contains("x2 starts at another value"));
  problem.constraints.control_nodes = {0};
  CHECK_THROWS_WITH(run(0b110, 0b011), Catch::Contains("x1 does not follow its data"));
}

}  // namespace boolfit::brute
