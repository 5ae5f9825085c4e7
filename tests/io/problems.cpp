#include <random>

#include "boolfit/io/edge_table.hpp"
#include "boolfit/model/diagnosis.hpp"
#include "boolfit/model/error.hpp"
#include "boolfit/search/identify.hpp"
#include "reading.hpp"

namespace boolfit::test {
namespace {

Problem problem_of(const std::string& edges_text, const char* stimulus,
                   const std::vector<std::string>& readouts) {
  Problem problem{sif(edges_text), {}, {}};
  problem.data.stimuli = {problem.pkn.add_node(stimulus)};
  for (const std::string& name : readouts) problem.data.readouts.push_back(problem.pkn.add_node(name));
  return problem;
}

TEST_CASE("Compression bypasses chains, keeps loops and maps back") {
  Problem problem =
      problem_of("ghost 1 r\ns 1 u\nu -1 v\nv -1 r\ns -1 v\nr 1 dead\nr 1 loop\nloop -1 r\n", "s", {"r"});
  problem.data.experiments = {
      {"", {{problem.data.stimuli[0], true}}, {{0, {{problem.data.readouts[0], 1}}}}}};
  const Compression compression = compress(problem);
  CHECK(edges(problem.pkn) == Texts{"s>r", "r>loop", "!loop>r"});
  CHECK(problem.pkn.name(problem.data.experiments[0].clamps[0].node) == "s");
  CHECK(problem.pkn.name(problem.data.experiments[0].points[0].measurements[0].node) == "r");
  Family family(3);
  family.add(Network{{{{{1, true}}}, {}, {}}});
  family.add(Network{{{}, {}, {}}});
  CHECK(original_edges_csv(compression, family) ==
        "source,sign,target,networks,share\nghost,1,r,0,0\nr,1,dead,0,0\nr,1,loop,0,0\n"
        "s,-1,v,1,0.5\ns,1,u,1,0.5\nu,-1,v,1,0.5\nv,-1,r,1,0.5\nloop,-1,r,0,0\n");
}

TEST_CASE("Compression maps an edge back only to paths of its sign") {
  Problem problem = problem_of("s 1 u\ns -1 v\nu 1 w\nv 1 w\nw 1 r\n", "s", {"r"});
  const Compression compression = compress(problem);
  CHECK(edges(problem.pkn) == Texts{"s>r", "!s>r"});
  Family family(2);
  family.add(Network{{{}, {{{0, false}}}}});
  CHECK(original_edges_csv(compression, family) ==
        "source,sign,target,networks,share\ns,-1,v,1,1\ns,1,u,0,0\nu,1,w,0,0\nv,1,w,1,1\nw,1,r,1,1\n");
}

TEST_CASE("A long chain is compressed, unless that is cancelled") {
  constexpr Node length = 100'000;
  Problem problem;
  for (Node node = 0; node <= length; ++node) problem.pkn.add_node(std::to_string(node));
  for (Node node = 0; node < length; ++node) problem.pkn.add_edge({node, false}, node + 1);
  problem.data = {{0}, {}, {length}, {}};
  const std::atomic<bool> cancel = true;
  CHECK_THROWS_AS(compress(problem, &cancel), Cancelled);
  CHECK(problem.pkn.size() == length + 1);
  CHECK(compress(problem).bypassed.size() == length - 1);
  CHECK(edges(problem.pkn) == Texts{"0>100000"});
}

TEST_CASE("Under a rest rule, an inhibited node can explain a fall") {
  Problem problem = problem_of("s\nkinase 1 a\n", "s", {"a"});
  problem.data.inhibitors = {1};
  problem.data.experiments = {{"", {{0, false}, {1, false}}, {{0, {{2, 1}}}, {1, {{2, 0}}}}}};
  CHECK(diagnose(problem, true, 100).unexplainable.size() == 1);
  problem.constraints.rest = GENERATE(Rest::start, Rest::end, Rest::both);
  const Diagnosis found = diagnose(problem, true, 100);
  CHECK(found.unexplainable.empty());
  CHECK(found.unreachable_readouts.empty());
  CHECK(found.searched_nodes == 1);
}

TEST_CASE("The diagnosis finds what no network can explain") {
  Problem problem = problem_of("s 1 a\ns ? b\nx 1 c\na 1 d\nb 1 d\n", "s", {"a", "b", "c", "d"});
  Experiment& experiment = problem.data.experiments.emplace_back(Experiment{"", {{0, true}}, {}});
  for (const double value : {0.1, 0.7, 0.2}) {
    TimePoint& point =
        experiment.points.emplace_back(TimePoint{static_cast<double>(experiment.points.size()), {}});
    for (const Node node : problem.data.readouts) point.measurements.push_back({node, value});
  }
  const Diagnosis found = diagnose(problem, true, 100);
  CHECK(found.unreachable_readouts == std::vector<Node>{4});
  REQUIRE(found.unexplainable.size() == 3);
  CHECK(found.unexplainable[0].hindrance == Hindrance::cannot_fall);
  CHECK(found.unexplainable[1].hindrance == Hindrance::changes_only_once);
  CHECK(found.unexplainable[2].hindrance == Hindrance::no_regulator);
  CHECK(found.unexplainable[0].payment == 21);
  CHECK(found.terms == 1 + 2 + 3);
  CHECK(std::pow(10, found.log10_networks) == Approx(2 * 3 * 5));
}

TEST_CASE("The diagnosis never claims more weight than the best network has") {
  const Rest rest = GENERATE(Rest::none, Rest::start, Rest::end, Rest::both);
  std::mt19937 random(2);
  int tight = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Problem problem = problem_of("s\na\nb\nc\n", "s", {"a", "b"});
    for (int edge = 0; edge < 5; ++edge)
      problem.pkn.add_edge({static_cast<Node>(random() % 4), random() % 2 == 0}, 1 + random() % 3);
    Experiment& experiment =
        problem.data.experiments.emplace_back(Experiment{"", {{0, random() % 2 == 0}}, {}});
    problem.constraints.rest = rest;
    if (random() % 2) {
      experiment.clamps.push_back({3, false});
      problem.data.inhibitors = {3};
    }
    for (const double time : {0, 1, 2, 3})
      experiment.points.push_back(
          {time,
           {{1, static_cast<double>(random() % 11) / 10}, {2, static_cast<double>(random() % 11) / 10}}});
    if (trial % 5 == 0) problem.constraints.control_nodes = {1};
    IdentifyOptions options;
    options.semantics = Semantics::permissive;
    options.fully_controllable = trial % 2;
    options.limit = options.threads = 1;
    Weight claimed = 0;
    for (const Unexplainable& series : diagnose(problem, options.fully_controllable, 100).unexplainable)
      claimed += series.payment;
    const Weight best = identify(problem, options).weight.value_or(-1);
    CAPTURE(rest, trial);
    REQUIRE(claimed <= best);
    tight += claimed > 0 && claimed == best;
  }
  CHECK(tight > 50);
}

}  // namespace
}  // namespace boolfit::test
