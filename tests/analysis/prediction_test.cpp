#include "boolfit/analysis/prediction.hpp"

#include <catch2/catch.hpp>

#include "boolfit/analysis/design.hpp"
#include "boolfit/analysis/forward_run.hpp"
#include "boolfit/analysis/frequencies.hpp"
#include "examples.hpp"

using namespace boolfit;
using namespace boolfit::examples;

TEST_CASE("scores leave out time 0, clamped nodes and readouts without a start") {
  const auto series = [](bool applied, double start, double end) {
    return Experiment{"", {{3, applied}}, {{0, {{0, start}}}, {10, {{0, end}}}}};
  };
  const Dataset training{{3}, {}, {0}, {series(false, 0.1, 0.1), series(true, 0.1, 0.7)}};
  const Experiment experiment{
      "", {{1, false}, {3, true}}, {{0, {{0, 0.2}, {1, 0.9}}}, {5, {{0, 0.9}, {1, 0.9}, {2, 0.9}}}}};
  const Trace trace{{State(4), State(4, 1)}};
  const Forecast forecast{{{{}, {}, {}}, {{0.6F, 0.2F, 0.3F, 0.95F}, {}, {}}}};
  const Score result = score(training, {{3}, {1}, {0, 1, 2}, {experiment}}, forecast, &trace, 100);
  CHECK(result.measurements == 1);
  CHECK(result.covered == 1);
  CHECK(result.rmse(Score::forecast) == Approx(0.3));
  CHECK(result.rmse(Score::unchanged) == Approx(0.7));
  // At time 5 the training courses are at 0.1 and 0.4. The penalty leaves a third of that difference.
  CHECK(result.rmse(Score::mean_course) == Approx(0.65));
  CHECK(result.rmse(Score::ridge) == Approx(0.6));
  CHECK(result.rmse(Score::ridge_half_change) == Approx(0.55));
  CHECK(result.rmse(Score::ridge_change) == Approx(0.5));
  CHECK(result.best_baseline() == Score::ridge_change);
  CHECK(result.rmse(Score::unchanged_boolean) == Approx(0.9));
  CHECK(result.rmse(Score::best_trace) == Approx(0.1));
}

TEST_CASE("a forward run finds misses, and treatments that do nothing") {
  // r follows a. The data have it rise under b too, and the inhibitor's node acts on nothing.
  const Pkn pkn = named({"a", "b", "k", "r"});
  const Treatments treatments(pkn, {0, 1}, {2}, false);
  Problem problem{pkn, treatments.dataset({}, {3}), {}};
  for (const auto& [name, end] : {std::pair{"none", 0.0}, {"a", 1.0}, {"b", 1.0}, {"a+ki", 1.0}}) {
    problem.data.experiments.push_back(treatments.parse(name));
    problem.data.experiments.back().points = {{0, {{3, 0.0}}}, {1, {{3, end}}}};
  }
  const Network network{{{}, {}, {{{0, true}}}, {{{0, true}}}}};
  for (const std::optional<State>& rest : {std::optional(State(4)), std::optional<State>()}) {
    const ForwardRun run = run_forward(problem, network, rest, 100);
    CHECK(std::array{run.series, run.matched, run.open, run.changes, run.changes_made} ==
          std::array<std::size_t, 5>{4, 3, 0, 3, 2});
    CHECK(run.idle_stimuli == std::vector<Node>{1});
    CHECK(run.idle_inhibitors == std::vector<Node>{2});
  }
}

TEST_CASE("hidden nodes start as in each network's best fit") {
  Problem problem{
      named({"s", "h", "r"}), {{0}, {}, {2}, {{"s", {{0, true}}, {{0, {{2, 0.0}}}, {1, {{2, 1.0}}}}}}}, {}};
  Family family(3);
  for (const bool sign : {true, false}) {
    problem.pkn.add_edge({1, sign}, 2);
    family.add(Network{{{}, {}, {{{1, sign}}}}});
  }
  CHECK(make_ensemble(problem, family, 0, {}).starts == std::vector<State>{State(3, 2), State(3, 0)});
  CHECK(make_ensemble(problem, family, 1, {}).networks.size() == 1);
}

TEST_CASE("whether a readout can change agrees with brute force") {
  const Pkn pkn = complete_pkn(6);
  const Treatments treatments(pkn, {0}, {2}, false);
  const Dataset plan = treatments.dataset(treatments.unmeasured({1, 1}), {1, 2, 3, 4, 5});
  Random random(6);
  std::map<Change, int> seen;
  for (int trial = 0; trial < 600; ++trial) {
    FitOptions options;
    options.semantics = static_cast<Semantics>(trial % 3);
    options.threads = 1;
    std::vector<Network> networks;
    for (std::size_t left = 1 + random.below(3); left; --left) networks.push_back(any_network(6, random));
    const unsigned start = random.below(64);
    const auto changes = possible_changes(ensemble_of(networks, State(6, start)), plan, options);
    for (std::size_t e = 0; e < plan.experiments.size(); ++e) {
      unsigned in_some = 0, in_every = ~0U;
      for (const Network& network : networks) {
        unsigned moved = 0;
        for (const unsigned state : reachable(network, plan.experiments[e], start, options.semantics))
          moved |= state ^ start;
        in_some |= moved;
        in_every &= moved;
      }
      for (Node node = 1; node < 6; ++node) {
        const Change expected = (in_every >> node) & 1  ? Change::every
                                : (in_some >> node) & 1 ? Change::some
                                                        : Change::none;
        REQUIRE(changes[e][node - 1] == (plan.experiments[e].clamp(node) ? Change::clamped : expected));
        ++seen[changes[e][node - 1]];
      }
    }
  }
  CHECK(seen.size() == 4);
}

TEST_CASE("design finds the experiments that tell AND, OR and single regulators apart") {
  const Pkn pkn = named({"a", "b", "r"});
  const Literal a{0, true}, b{1, true};
  std::vector<Network> networks;
  for (const Function& function : {Function{{a}}, {{b}}, {{a}, {b}}, {{a, b}}, {{a}, {a, b}}})
    networks.push_back({{{}, {}, function}});
  const Treatments treatments(pkn, {0, 1}, {}, false);
  const Dataset plan = treatments.dataset(treatments.unmeasured({2, 0}), {2});
  const Design result = design(ensemble_of(networks, State(3)), Ensemble(), plan, 3, {});
  CHECK(result.finest.groups == 4);
  CHECK(result.groups == std::vector<std::size_t>{0, 1, 2, 3, 0});
  REQUIRE(result.set.size() == 2);
  // Under b, two networks switch r on and three cannot; under a it is three and two.
  CHECK(plan.experiments[result.set[0].condition].name == "a");
  CHECK(plan.experiments[result.set[1].condition].name == "b");
  CHECK(result.set[0].split.bits == Approx(0.97095));
  CHECK(result.set[0].left == Approx(19.0 / 25));
  CHECK(result.set[0].readouts == std::vector<Node>{2});
  CHECK(result.set[1].left == Approx(14.0 / 25));
  CHECK(result.ranking.back().split.groups == 1);
}

TEST_CASE("design tells a lone best network from its rivals") {
  const Pkn pkn = named({"a", "b", "r"});
  const Network best{{{}, {}, {{{0, true}}}}}, rival{{{}, {}, {{{0, true}}, {{1, true}}}}};
  const Treatments treatments(pkn, {0, 1}, {}, false);
  const Dataset plan = treatments.dataset(treatments.unmeasured({2, 0}), {2});
  const Design result = design(ensemble_of({best}, State(3)), ensemble_of({rival}, State(3)), plan, 3, {});
  REQUIRE(result.set.size() == 1);
  CHECK(plan.experiments[result.set[0].condition].name == "b");
  CHECK(result.set[0].doubt < 0.2);
  CHECK(result.set[0].readouts == std::vector<Node>{2});
  CHECK(result.ranking[1].doubt == 1);
}

TEST_CASE("frequencies and exclusions agree with plain counting") {
  Random random(7);
  std::vector<Network> networks;
  while (networks.size() < 70) networks.push_back(any_network(3, random));
  const Family family = ensemble_of(networks, State(3)).networks;
  const Frequencies found = frequencies(family);
  const auto holders = [&](TermId first, TermId second) -> std::size_t {
    return std::count_if(networks.begin(), networks.end(), [&](const Network& network) {
      const auto has = [&](const TargetTerm& term) {
        return std::ranges::count(network.functions[term.target], term.term);
      };
      return has(family.terms()[first]) && has(family.terms()[second]);
    });
  };
  std::size_t exclusive = 0;
  for (TermId first = 0; first < family.terms().size(); ++first) {
    REQUIRE(found.terms[first] == holders(first, first));
    for (TermId second = 0; second < first; ++second) exclusive += holders(first, second) == 0;
  }
  CHECK(found.exclusions.size() == exclusive);
  for (const auto [first, second] : found.exclusions) REQUIRE(holders(first, second) == 0);
  std::size_t total = 0;
  for (const Alternative& choice : found.functions[2]) {
    const std::size_t same =
        std::ranges::count_if(networks, [&](const Network& n) { return n.functions[2] == choice.function; });
    REQUIRE(choice.networks == same);
    total += same;
  }
  CHECK(total == networks.size());
}
