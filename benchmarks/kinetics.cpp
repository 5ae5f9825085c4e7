// The kinetic fit's inner steps, on a planted network with its own data.

#include <benchmark/benchmark.h>

#include "analysis/sampler.hpp"
#include "planted.hpp"

namespace {

using namespace boolfit;
using namespace boolfit::kinetics;

struct Study {
  explicit Study(const benchmark::State& state)
      : planted(brute::plant({static_cast<Node>(state.range(0)), 24, 7, 2, Rest::both, 1})),
        observations(planted.problem.data, planted.problem.pkn.size(), Clock(planted.problem.data), true) {
    for (const Function& function : planted.truth.functions) model.emplace_back(function, false, Typical());
  }

  brute::Planted planted;
  Observations observations;
  Model model;
};

// An item is one level: a node's, under one condition, at one step.
void integration(benchmark::State& state) {
  const Study study(state);
  Integrator integrator(study.observations.protocol);
  load(integrator, study.model);
  for ([[maybe_unused]] auto run : state) integrator.run();
  const Protocol& protocol = study.observations.protocol;
  state.SetItemsProcessed(state.iterations() * std::ssize(study.model) * std::ssize(protocol.steps) *
                          static_cast<std::int64_t>(protocol.lanes));
}

// An item is one node's constants, fitted from their priors.
void kinetic_fit(benchmark::State& state) {
  const Study study(state);
  KineticFit fit(study.observations, study.model, {});
  for ([[maybe_unused]] auto run : state) {
    for (Node node = 0; node < study.model.size(); ++node) {
      fit.focus({node});
      fit.replace(node, study.model[node]);
      benchmark::DoNotOptimize(fit.refine(4));
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(study.model));
}

}  // namespace

BENCHMARK(integration)->Arg(30)->Arg(100)->Unit(benchmark::kMicrosecond);
BENCHMARK(kinetic_fit)->Arg(30)->Arg(100)->Unit(benchmark::kMillisecond);
