#include <catch2/catch.hpp>

#include "analysis/blend.hpp"
#include "analysis/kinetic_fit.hpp"
#include "analysis/measurements.hpp"
#include "boolfit/analysis/assessment.hpp"
#include "boolfit/analysis/simulation.hpp"
#include "examples.hpp"

using namespace boolfit;
using namespace boolfit::examples;
using namespace boolfit::kinetics;

namespace {

constexpr Node a = 0, b = 1, x = 2, y = 3;

/// x = a and y = x & !b, measured from 0.2 to 0.8. The PKN has two decoys.
struct Laboratory {
  Laboratory() {
    for (const auto& [regulator, target] :
         {std::pair{Literal{a, true}, x}, {{b, true}, x}, {{x, true}, y}, {{b, false}, y}, {{a, true}, y}})
      pkn.add_edge(regulator, target);
  }

  Dataset measure(std::initializer_list<const char*> names, double noise) {
    const Treatments treatments(pkn, {a, b}, {x}, false);
    std::vector<Experiment> conditions;
    for (const char* name : names) conditions.push_back(timed(treatments.parse(name), {0, 2, 5, 10, 20}));
    SimulationOptions options;
    options.ode = Hill{3, 0.45};
    options.rate = 0.4;
    Dataset data = simulate(truth, State(4), treatments.dataset(conditions, {x, y}), options, random);
    for (Experiment& experiment : data.experiments)
      for (TimePoint& point : experiment.points)
        for (auto& [node, value] : point.measurements) value = 0.2 + 0.6 * value + noise * random.normal();
    return data;
  }

  Pkn pkn = named({"a", "b", "x", "y"});
  Network truth{{{}, {}, {{{a, true}}}, {{{b, false}, {x, true}}}}};
  Random random{1};
};

Model model_of(const Network& network) {
  Model model;
  for (const Function& function : network.functions) model.emplace_back(function, false, Typical());
  return model;
}

ForecastOptions brief(unsigned threads) {
  ForecastOptions options;
  options.effort = 0.25;
  options.threads = threads;
  return options;
}

}  // namespace

TEST_CASE("a feedback loop follows a fine Euler integration") {
  // x = a & !y, y = x.
  const Network loop{{{}, {}, {{{a, true}, {y, false}}}, {{{x, true}}}}};
  const Dataset plan{{a}, {}, {x, y}, {timed({"a", {{a, true}}, {}}, {0, 3, 20})}};
  SimulationOptions options;
  options.ode = Hill{2.5, 0.4};
  Random random(0);
  const Dataset data = simulate(loop, State(4), plan, options, random);
  const auto hill = [half = std::pow(0.4, 2.5)](double level) {
    return (1 + half) / (1 + half / std::pow(level, 2.5));
  };
  double first = 1e-12, second = 1e-12, now = 0;
  for (const TimePoint& point : data.experiments[0].points) {
    while (now < point.time) {
      std::tie(first, second) =
          std::pair{first + 1e-3 * (1 - hill(second) - first), second + 1e-3 * (hill(first) - second)};
      now += 1e-3;
    }
    CHECK(point.measurements[0].value == Approx(first).margin(2e-3));
    CHECK(point.measurements[1].value == Approx(second).margin(2e-3));
  }
}

TEST_CASE("redoing only what is downstream gives what a whole run does") {
  constexpr Node size = 7;
  Random random(3);
  const std::vector<Experiment> conditions{{"", {{0, true}}, {}}, {"", {{0, true}, {3, false}}, {}}};
  const Protocol protocol(size, conditions, {0}, {0.5, 0.5, 2, 9});
  Model model = model_of(any_network(size, random));
  Integrator patched(protocol);
  load(patched, model);
  patched.run();
  for (int edit = 0; edit < 100; ++edit) {
    const auto node = static_cast<Node>(1 + random.below(size - 1));
    const std::vector<bool> stale = patched.downstream({node});
    model[node] = model[node].edited(any_network(size, random).functions[node], {});
    load(patched, model);
    patched.run(stale);
    Integrator fresh(protocol);
    load(fresh, model);
    fresh.run();
    for (Node other = 0; other < size; ++other)
      REQUIRE(std::equal(fresh.course(other), fresh.course(other) + 5 * block, patched.course(other)));
  }
}

TEST_CASE("a condition's course does not depend on the conditions beside it") {
  constexpr Node size = 7;
  Random random(4);
  for (std::size_t count = block; count <= 5 * block; count += block) {
    const Model model = model_of(any_network(size, random));
    const auto last_levels = [&](std::span<const Experiment> conditions, std::size_t lane) {
      const Protocol protocol(size, conditions, {0}, {0.5, 2, 9});
      Integrator integrator(protocol);
      load(integrator, model);
      integrator.run();
      std::vector<float> levels(size);
      for (Node node = 0; node < size; ++node)
        levels[node] = integrator.course(node)[3 * protocol.lanes + lane];
      return levels;
    };
    std::vector<Experiment> conditions(count);
    for (Experiment& condition : conditions)
      condition.clamps = {{0, true}, {static_cast<Node>(1 + random.below(size - 1)), random.chance(0.5)}};
    for (std::size_t lane = 0; lane < count; ++lane)
      REQUIRE_THAT(last_levels(conditions, lane), Catch::Approx(last_levels({&conditions[lane], 1}, 0)));
  }
}

TEST_CASE("the kinetic fit gives a rate and a scale back") {
  Laboratory lab;
  const Dataset data = lab.measure({"none", "a", "b", "a+b"}, 0);
  const Observations observations(data, 4, Clock(data), true);
  KineticFit fit(observations, model_of(lab.truth), {});
  for (int pass = 0; pass < 3; ++pass) {
    fit.adapt();
    fit.focus({x, y});
    fit.refine(5);
  }
  // A threshold can make up for a rate, except behind a stimulus that is all or nothing.
  for (const Node node : {x, y}) {
    CHECK(std::exp(fit.model()[node].own().log_rate) == Approx(0.4).epsilon(node == x ? 0.1 : 0.3));
    CHECK(fit.scales()[node].floor == Approx(0.2).margin(0.02));
    CHECK(fit.scales()[node].span == Approx(0.6).margin(0.04));
  }
}

TEST_CASE("timing corrects a wrong network, and the forecast repeats on any threads") {
  // Nothing but its lag shows that y follows x and not a, and that decides the inhibitor's effect.
  Laboratory lab;
  const Problem problem{lab.pkn, lab.measure({"none", "a", "a", "a", "b", "a+b"}, 0.02), {}};
  const Dataset test = lab.measure({"a+xi"}, 0);
  Ensemble wrong = ensemble_of({{{{}, {}, {{{a, true}}}, {{{a, true}, {b, false}}}}}}, State(4));
  wrong.rest = Rest::both;
  const Prediction prediction = forecast(problem, wrong, test, brief(1));
  CHECK(prediction.cross_validated);
  const Score result = score(problem.data, test, prediction.values, nullptr, 100);
  CHECK(result.rmse(Score::forecast) < 0.5 * result.rmse(Score::ridge));
  CHECK(result.coverage() == 1);
  CHECK(forecast(problem, wrong, test, brief(2)).values == prediction.values);
}

TEST_CASE("where the networks explain nothing, the forecast keeps to what was measured") {
  // Each experiment stays at a level of its own.
  Laboratory lab;
  const auto offset = [&](Dataset data) {
    for (Experiment& experiment : data.experiments)
      for (const double level = 0.3 + 0.4 * lab.random.uniform(); TimePoint& point : experiment.points)
        for (auto& [node, value] : point.measurements) value = level + 0.01 * lab.random.normal();
    return data;
  };
  const Problem problem{lab.pkn, offset(lab.measure({"none", "a", "b", "a+b", "xi", "b+xi"}, 0)), {}};
  const Dataset test = offset(lab.measure({"a+xi", "a+b+xi"}, 0));
  Ensemble ensemble = ensemble_of({lab.truth}, State(4));
  ensemble.rest = Rest::both;
  const Score result =
      score(problem.data, test, forecast(problem, ensemble, test, brief(1)).values, nullptr, 100);
  CHECK(result.rmse(Score::forecast) < 0.03);
}

TEST_CASE("an untried treatment keeps most of its offset at time 0, unless the networks have earned trust") {
  // In the trials an offset is only noise, and regression alone is off by `miss`.
  const auto kept_of_offset = [](double miss, bool untried) {
    const auto advice = [](double networks, double regression, double offset) {
      Advisers::Advice all{{}, 0, true};
      for (std::size_t i = 0; i < way_count; ++i)
        all.ways[i] = (i < way_count / 2 ? networks : regression) + (i % 2 ? offset : 0);
      return all;
    };
    Random random(5);
    std::vector<Blend::Trial> trials;
    while (trials.size() < 100)
      trials.push_back({x, advice(0.5, 0.5 + miss * random.normal(), 0.1 * random.normal()),
                        0.5 + 0.05 * random.normal()});
    return (Blend(trials, 50, {true, untried}, 0.05).estimate(x, advice(0.5, 0.5, 0.2)).mean - 0.5) / 0.2;
  };
  CHECK(kept_of_offset(0, true) == Approx(0.7));
  CHECK(kept_of_offset(0, false) < 0.2);
  CHECK(kept_of_offset(0.2, true) < 0.2);
}

TEST_CASE("a shuffle moves whole series, and folds keep replicates together") {
  Laboratory lab;
  const Dataset data = lab.measure({"none", "a", "a", "b", "a+b", "a+xi"}, 0.05);
  const auto series_of = [](const Dataset& all, Node node) {
    std::vector<std::vector<double>> series;
    for (const Experiment& experiment : all.experiments) {
      if (experiment.clamp(node)) continue;
      series.emplace_back();
      for (const TimePoint& point : experiment.points)
        series.back().push_back(measured(point, node).value_or(-1));
    }
    return series;
  };
  const Dataset shuffled = shuffle_series(data, lab.random);
  for (const Node node : {x, y}) {
    CHECK(series_of(shuffled, node) != series_of(data, node));
    CHECK(std::ranges::is_permutation(series_of(shuffled, node), series_of(data, node)));
  }

  std::size_t left_out = 0;
  for (const Fold& fold : make_folds(data, 3, lab.random)) {
    left_out += fold.left_out.experiments.size();
    CHECK(fold.kept.experiments.size() + fold.left_out.experiments.size() == data.experiments.size());
    for (const Experiment& experiment : fold.left_out.experiments)
      CHECK(!std::ranges::contains(fold.kept.experiments, experiment.name, &Experiment::name));
  }
  CHECK(left_out == data.experiments.size());
}
