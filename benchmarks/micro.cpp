// The search's inner parts on random signalling networks. The argument is the number of nodes.

#include <benchmark/benchmark.h>

#include <random>

#include "boolfit/dynamics/reachability.hpp"
#include "boolfit/dynamics/tabulation.hpp"
#include "search/subtree.hpp"

namespace {

using namespace boolfit;

struct Planted {
  Problem problem;
  Network truth;
};

// Node 0 is a stimulus, every other node is measured, and one value in fifty is flipped.
Planted plant(Node nodes) {
  std::mt19937 random(nodes);
  Planted planted{{}, {std::vector<Function>(nodes)}};
  auto& [pkn, data, constraints] = planted.problem;
  for (Node node = 0; node < nodes; ++node) pkn.add_node("n" + std::to_string(node));
  data.stimuli = {0};
  for (Node node = 1; node < nodes; ++node) {
    const Literal upstream{static_cast<Node>(random() % node), random() % 4 != 0};
    const Literal other{static_cast<Node>(random() % nodes), random() % 2 != 0};
    pkn.add_edge(upstream, node);
    pkn.add_edge(other, node);
    planted.truth.functions[node] = {{upstream}};
    if (other.node > upstream.node && random() % 2) planted.truth.functions[node][0].push_back(other);
    if (node % 2) data.readouts.push_back(node);
  }
  for (int e = 0; e < 16; ++e) {
    Experiment& experiment = data.experiments.emplace_back(Experiment{"", {{0, e % 2 == 0}}, {}});
    State state(nodes, e % 2 == 0);
    for (int time = 0; time < 8; ++time) {
      TimePoint& point = experiment.points.emplace_back(TimePoint{static_cast<double>(time), {}});
      for (const Node node : data.readouts)
        point.measurements.push_back({node, state[node] != (random() % 50 == 0) ? 0.9 : 0.1});
      for (Node update = 0; update < nodes; ++update) {
        const Node node = 1 + random() % (nodes - 1);
        state[node] = planted.truth.next(node, state);
      }
    }
  }
  return planted;
}

void closure(benchmark::State& state) {
  const auto nodes = static_cast<Node>(state.range(0));
  const Pkn pkn = plant(nodes).problem.pkn;
  constexpr std::size_t steps = 128;
  std::mt19937_64 random(1);
  std::vector<std::vector<Literal>> regulators;
  MetaStates starts;
  for (Node node = 0; node < nodes; ++node) {
    regulators.push_back(pkn.regulators(node));
    const std::uint64_t words[] = {random(), random()};
    const Steps ones(std::begin(words), std::end(words));
    starts.push_back({~ones, ones});
  }
  const std::vector<Steps> clamped(nodes, Steps(steps));
  for ([[maybe_unused]] auto run : state)
    benchmark::DoNotOptimize(possible_moves(regulators, starts, starts, clamped));
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(nodes * steps));
}

// Raising the lower bound on the weight until a network meets it.
void bound(benchmark::State& state) {
  const Problem problem = plant(static_cast<Node>(state.range(0))).problem;
  const FitOptions options;
  const search::Space space(problem, 0, true);
  const search::Timeline timeline(problem, space, options.factor, search::Leniency::all);
  const search::Setting setting{problem, space, timeline, options, Semantics::permissive};
  for ([[maybe_unused]] auto run : state) {
    search::Subtree subtree(setting);
    subtree.weight.begin(subtree);
    subtree.minimise(subtree.weight, {}, {[] { return Weight{1} << 40; }, [](Weight) {}},
                     search::Solver::unlimited);
    state.counters["weight"] = static_cast<double>(subtree.weight.bound());
  }
}

// Every state is a start, and none meets the target.
void reachability(benchmark::State& state) {
  const auto nodes = static_cast<Node>(state.range(0));
  const Network truth = plant(nodes).truth;
  Journey journey{{}, {}, {{{{0, false}, {0, true}}, {}}}};
  for (Node node = 0; node < nodes; ++node) journey.members.push_back({node, truth.functions[node]});
  std::uint64_t states = 0;
  for ([[maybe_unused]] auto run : state) states += reach(journey, Semantics::asynchronous, {}).states;
  state.SetItemsProcessed(static_cast<std::int64_t>(states));
}

void tabulation(benchmark::State& state) {
  const Planted planted = plant(static_cast<Node>(state.range(0)));
  const auto rival =
      std::make_shared<const Trace>(16, std::vector<State>(8, State(planted.problem.pkn.size())));
  for ([[maybe_unused]] auto run : state)
    benchmark::DoNotOptimize(
        Tabulator(planted.problem, Semantics::general, 100, 1 << 20).weigh(planted.truth, rival, false));
}

}  // namespace

BENCHMARK(closure)->Arg(50)->Arg(500)->Arg(5000);
BENCHMARK(bound)->Arg(20)->Arg(200)->Unit(benchmark::kMillisecond);
BENCHMARK(reachability)->Arg(12)->Arg(18)->Unit(benchmark::kMillisecond);
BENCHMARK(tabulation)->Arg(10)->Arg(14)->Unit(benchmark::kMillisecond);
