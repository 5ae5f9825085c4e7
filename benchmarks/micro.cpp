// The search's inner parts on random signalling networks. The argument is the number of nodes.

#include <benchmark/benchmark.h>

#include <random>

#include "boolfit/dynamics/reachability.hpp"
#include "boolfit/dynamics/tabulation.hpp"
#include "planted.hpp"
#include "search/optimise/local/annealer.hpp"
#include "search/optimise/subtree.hpp"

namespace {

using namespace boolfit;

brute::Planted plant(Node nodes) { return brute::plant({nodes, 16, 8, 2, Rest::none, nodes}); }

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

struct Setup {
  Setup(Node nodes, Rest rest)
      : problem(brute::plant({nodes, 16, 8, 2, rest, nodes}).problem),
        space(problem, 0, true),
        timeline(problem, space, options, search::Leniency::all) {
    instance.size_price = rest == Rest::none ? 0 : 5;
    instance.sized = instance.size_price > 0;
  }

  Problem problem;
  FitOptions options;
  search::Space space;
  search::Timeline timeline;
  search::Instance instance{problem, space, timeline, options, Semantics::permissive};
};

// Raising the lower bound on the score until a network meets it.
void bound(benchmark::State& state, Rest rest) {
  const Setup setup(static_cast<Node>(state.range(0)), rest);
  std::uint64_t propagations = 0;
  for ([[maybe_unused]] auto run : state) {
    search::Subtree subtree(setup.instance);
    subtree.score.begin(subtree.solver());
    subtree.minimise(subtree.score, {}, {[] { return Weight{1} << 40; }, [](Weight) {}}, search::unlimited);
    state.counters["score"] = static_cast<double>(subtree.score.bound());
    propagations += subtree.solver().work();
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(propagations));
}

// Editing one function, running what that changes, and keeping or undoing it.
void annealing(benchmark::State& state) {
  constexpr int edits = 1000, temperature = 10;
  const Setup setup(static_cast<Node>(state.range(0)), Rest::both);
  const search::Schedule schedule(setup.instance);
  search::Simulator simulator(setup.instance, schedule);
  search::Annealer annealer(setup.instance, simulator, schedule, 1);
  for ([[maybe_unused]] auto run : state) annealer.run(edits, temperature);
  state.SetItemsProcessed(state.iterations() * edits);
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
  const brute::Planted planted = plant(static_cast<Node>(state.range(0)));
  const auto rival =
      std::make_shared<const Trace>(16, std::vector<State>(8, State(planted.problem.pkn.size())));
  for ([[maybe_unused]] auto run : state)
    benchmark::DoNotOptimize(
        Tabulator(planted.problem, Semantics::general, 100, {}).weigh(planted.truth, rival, false));
}

}  // namespace

BENCHMARK(closure)->Arg(50)->Arg(500)->Arg(5000);
BENCHMARK_CAPTURE(bound, no_rest, Rest::none)->Arg(20)->Arg(200)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bound, at_rest, Rest::both)->Arg(15)->Arg(25)->Unit(benchmark::kMillisecond);
BENCHMARK(annealing)->Arg(30)->Arg(300)->Unit(benchmark::kMillisecond);
BENCHMARK(reachability)->Arg(12)->Arg(18)->Unit(benchmark::kMillisecond);
BENCHMARK(tabulation)->Arg(10)->Arg(14)->Unit(benchmark::kMillisecond);
