#include "random_case.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "brute_force.hpp"

namespace boolfit::brute {
namespace {

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

bool among(const std::vector<Node>& nodes, Node node) { return std::ranges::binary_search(nodes, node); }

std::vector<Node> shuffled_nodes(Dice& dice, Node size) {
  std::vector<Node> nodes(size);
  std::iota(nodes.begin(), nodes.end(), 0);
  for (Node i = size; i > 1; --i) std::swap(nodes[i - 1], nodes[dice.below(i)]);
  return nodes;
}

Term random_term(Dice& dice, const std::vector<Literal>& regulators, unsigned longest) {
  Term term;
  for (unsigned length = dice.between(1, longest); length--;) term.push_back(dice.pick(regulators));
  sort_unique(term);
  return term;
}

/// Mostly a cascade from the stimuli, with feedback, self-loops and edges of both signs. The cascade's order
/// is not that of the nodes' numbers.
void draw_graph(Dice& dice, Problem& problem, bool wide) {
  const Node size = wide ? dice.between(6, 9) : dice.between(3, 6);
  const Node stimuli = wide ? size - dice.between(2, 4) : dice.percent(12) ? 0 : dice.between(1, size / 2);
  Pkn& pkn = problem.pkn;
  for (Node node = 0; node < size; ++node) pkn.add_node(std::string(1, static_cast<char>('a' + node)));
  const std::vector<Node> order = shuffled_nodes(dice, size);
  const unsigned hidden = dice.pick<unsigned>({0, 30, 60}), negative = dice.pick<unsigned>({15, 40});
  for (Node rank = 0; rank < size; ++rank) {
    const Node node = order[rank];
    const bool last = rank + 1 == size;
    if (rank < stimuli) problem.data.stimuli.push_back(node);
    if (last || (rank < stimuli ? dice.percent(10) : !dice.percent(hidden)))
      problem.data.readouts.push_back(node);
    if (dice.percent(rank < stimuli ? 3 : 20)) problem.data.inhibitors.push_back(node);

    if (wide && last) {
      const std::vector<Node> sources = shuffled_nodes(dice, size);
      for (Node i = dice.between(5, std::min(size, 8U)); i--;)
        pkn.add_edge({sources[i], !dice.percent(negative)}, node);
      continue;
    }
    unsigned degree = wide ? dice.between(1, 2) : dice.pick<unsigned>({1, 1, 2, 2, 2, 3, 3, 4});
    if (dice.percent(rank < stimuli ? (wide ? 97 : 80) : 4)) degree = 0;
    for (unsigned i = 0; i < degree; ++i) {
      const Node source = order[dice.below(rank && !i ? rank : size)];
      const bool sign = !dice.percent(negative);
      pkn.add_edge({source, sign}, node);
      if (dice.percent(8)) pkn.add_edge({source, !sign}, node);
    }
  }
  sort_unique(problem.data.stimuli);
  sort_unique(problem.data.readouts);
  sort_unique(problem.data.inhibitors);
}

Network random_network(Dice& dice, const Problem& problem, bool unruly) {
  const Node size = problem.pkn.size();
  Network network{std::vector<Function>(size)};
  for (Node node = 0; node < size; ++node) {
    std::vector<Literal> regulators = problem.pkn.regulators(node);
    for (unsigned extra = unruly ? dice.below(3) : 0; extra--;) {
      regulators.push_back({dice.below(size), dice.percent(50)});
      if (dice.percent(40)) regulators.push_back({regulators.back().node, !regulators.back().value});
    }
    if (regulators.empty() || dice.percent(10) || among(problem.constraints.control_nodes, node)) continue;
    Function& function = network.functions[node];
    for (unsigned terms = dice.between(1, 3); terms--;) {
      const Term term = random_term(dice, regulators, 3);
      const auto nested = [&](const Term& other) {
        return std::ranges::includes(term, other) || std::ranges::includes(other, term);
      };
      if (unruly || std::ranges::none_of(function, nested)) function.push_back(term);
    }
    sort_unique(function);
  }
  return network;
}

State random_state(Dice& dice, Node size) {
  return State(size, dice.percent(40) ? 0 : dice.below(1U << size));
}

std::vector<Literal> random_clamps(Dice& dice, const Problem& problem) {
  std::vector<Literal> clamps;
  for (Node node = 0; node < problem.pkn.size(); ++node) {
    if (among(problem.data.inhibitors, node) && dice.percent(35)) {
      clamps.push_back({node, false});
    } else if (among(problem.data.stimuli, node)) {
      const bool applied = dice.percent(60);
      const bool off = problem.constraints.rest != Rest::none && dice.percent(80);
      if (applied || off || problem.pkn.regulators(node).empty()) clamps.push_back({node, applied});
    }
  }
  return clamps;
}

/// Some asynchronous updates. If `stale`, they may read values that nodes had earlier, which makes data that
/// the permissive semantics explains and the others often cannot.
State wander(Dice& dice, const Network& network, const Experiment& experiment, State state, bool stale) {
  State moved(state.size());
  for (unsigned updates = dice.below(3 * state.size()); updates--;) {
    const Node node = dice.below(state.size());
    const State seen = stale ? state ^ (moved & State(state.size(), dice.below(1U << state.size()))) : state;
    if (experiment.clamp(node) || network.next(node, seen) == state[node]) continue;
    state.flip(node);
    moved.set(node);
  }
  return state;
}

/// Runs of a planted network, with values flipped, blurred and missing, and points repeated.
void draw_experiments(Dice& dice, Problem& problem, const Network& planted, unsigned count) {
  const Node size = problem.pkn.size();
  const unsigned flipped = dice.pick<unsigned>({0, 0, 5, 15, 40}),
                 missing = dice.pick<unsigned>({0, 0, 10, 35});
  const unsigned blurred = dice.pick<unsigned>({0, 30, 100});
  State start = random_state(dice, size);
  if (starts_at_rest(problem.constraints.rest))
    for (Node i = 0; i < size * size; ++i)
      start[i % size] = !among(problem.data.stimuli, i % size) && planted.next(i % size, start);
  const bool stale = dice.percent(50);
  for (unsigned e = 0; e < count; ++e) {
    Experiment experiment{std::to_string(e), random_clamps(dice, problem), {}};
    State state = dice.percent(80) ? start : random_state(dice, size);
    for (const auto [node, value] : experiment.clamps) state[node] = value;
    for (unsigned t = 0, points = dice.between(1, 3) + dice.below(4); t < points; ++t) {
      TimePoint point{static_cast<double>(t), {}};
      for (const Node node : problem.data.readouts) {
        if (dice.percent(missing)) continue;
        const double blur = dice.percent(blurred) ? dice.below(101) / 200.0 : 0;
        point.measurements.push_back({node, state[node] != dice.percent(flipped) ? 1 - blur : blur});
      }
      if (t && dice.percent(20)) point.measurements = experiment.points.back().measurements;
      experiment.points.push_back(point);
      state = wander(dice, planted, experiment, state, stale);
    }
    problem.data.experiments.push_back(experiment);
  }
}

void add_oscillation(Dice& dice, Problem& problem) {
  auto& points = problem.data.experiments.at(0).points;
  const Node readout = dice.pick(problem.data.readouts);
  bool value = dice.percent(50);
  for (unsigned more = dice.between(4, 8); more--; value ^= dice.percent(85)) {
    const double blur = dice.below(50) / 100.0;
    points.push_back({points.back().time + 1, {{readout, value ? 1 - blur : blur}}});
  }
}

void draw_partial_functions(Dice& dice, Problem& problem, const Network& planted, unsigned chance) {
  for (Node node = 0; node < problem.pkn.size(); ++node) {
    const bool wide = problem.pkn.regulators(node).size() > 4;
    if (planted.functions[node].empty() || !(wide || dice.percent(chance))) continue;
    PartialFunction partial{node, {}, {}};
    for (const Term& term : planted.functions[node])
      (dice.percent(50) ? partial.terms : partial.stems).push_back(term);
    problem.constraints.partial_functions.push_back(partial);
  }
}

void draw_fixpoints(Dice& dice, Problem& problem, const Network& planted) {
  const Node size = problem.pkn.size();
  State state = random_state(dice, size);
  for (unsigned columns = dice.between(1, 3); columns--;) {
    for (Node node = 0; node < size; ++node)
      if (among(problem.data.stimuli, node) || dice.percent(10)) state[node] = dice.percent(50);
    for (Node i = 0; i < size * size; ++i) state[i % size] = planted.next(i % size, state);
    auto& known = problem.constraints.fixpoints.emplace_back();
    for (Node node = 0; node < size; ++node)
      if (dice.percent(65)) known.push_back({node, state[node]});
  }
}

/// Small values take small problems down the paths of large and long ones.
void draw_tuning(Dice& dice, Tuning& tuning, unsigned features) {
  const unsigned chance = dice.pick<unsigned>({0, 10, 30, 60});
  for (const auto& [name, field, least, most, meaning] : tuning_parameters)
    if (dice.percent(chance))
      tuning.*field = std::min(most, dice.pick<std::uint64_t>({least, least, least + dice.below(4), most}));
  if (dice.percent(40)) tuning.retraction_cells = tuning.retraction_distance = tuning.large_cells = 0;
  if (dice.percent(30)) tuning.annealing_delay = tuning.neighbourhood_delay = 0;
  tuning.slice_work = dice.pick<std::uint64_t>({2, 30, Tuning().slice_work});
  if (dice.percent(50)) tuning.unfounded_delay = 0;
  // Without it, refuting some oscillations takes minutes.
  if (features & oscillating) tuning.unfounded_depth = Tuning().unfounded_depth;
  if (dice.percent(40)) tuning.dormancy_delay = 0, tuning.dormancy_work = 1;
  // An impatient search of the large cases would make thousands of subtrees.
  if (features & large) tuning.slice_work = Tuning().slice_work;
}

void draw_options(Dice& dice, IdentifyOptions& options, unsigned features) {
  options.semantics = static_cast<Semantics>(dice.below(4));
  options.family = static_cast<FamilyKind>(dice.below(3));
  options.fully_controllable = dice.percent(65);
  options.max_clause_length = dice.pick<std::size_t>({0, 0, 0, 1, 2});
  options.factor = dice.pick<int>({100, 100, 100, 100, 2, 10, 1000});
  options.threads = dice.pick<unsigned>({1, 1, 1, 2, 4});
  draw_tuning(dice, options.tuning, features);
  options.seed = dice.percent(50) ? 0 : dice.below(1000);
  options.limit = 0;
  if (dice.percent(50))
    options.size_price =
        dice.pick<Weight>({1, 1 + options.factor / 10, options.factor / 2, 1 + dice.below(options.factor)});
  const auto some_weight = [&] {
    return dice.percent(50) ? dice.below(4) * options.factor / 2 : dice.below(options.factor);
  };
  if (features & tolerances) {
    if (dice.percent(70)) options.weight_tolerance = some_weight();
    if (options.family == FamilyKind::mincard) options.mincard_tolerance = dice.below(4);
  }
  if (features & forcing) {
    if (dice.percent(60)) options.force_weight = some_weight();
    if (dice.percent(60)) options.force_size = dice.below(7);
  }
}

Problem random_problem(Dice& dice, unsigned features) {
  Problem problem;
  problem.constraints.rest =
      dice.pick<Rest>({Rest::none, Rest::none, Rest::start, Rest::end, Rest::both, Rest::both});
  draw_graph(dice, problem, features & wide_node);
  const Network planted = random_network(dice, problem, false);
  if (features & no_experiments) {
    problem.data = {};
  } else {
    draw_experiments(dice, problem, planted, features & wide_node ? dice.between(3, 8) : dice.between(1, 4));
  }
  if (features & oscillating) add_oscillation(dice, problem);
  if (features & partial_functions) draw_partial_functions(dice, problem, planted, 30);
  if (features & fixpoints) draw_fixpoints(dice, problem, planted);
  if (features & control_nodes && !(features & fixpoints) && !problem.data.stimuli.empty()) {
    const Node node = dice.pick(problem.data.readouts);
    problem.constraints.control_nodes = {node};
    std::erase_if(problem.constraints.partial_functions, [&](const auto& f) { return f.node == node; });
  }
  return problem;
}

bool needs_explaining(const Problem& problem) {
  const Network empty{std::vector<Function>(problem.pkn.size())};
  return weight(problem, empty, Semantics::synchronous, 100) != 0;
}

bool has_false_positive(const Problem& problem, IdentifyOptions options) {
  const Semantics exact = std::exchange(options.semantics, Semantics::permissive);
  const Answer answer = brute::identify(problem, options);
  options.semantics = exact;
  for (std::size_t i = 0; i < answer.networks.size(); ++i)
    if (score(problem, answer.networks.network(i), options) > answer.score) return true;
  return false;
}

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoull(text) : otherwise;
}

}  // namespace

Case random_case(std::uint64_t seed, unsigned features) {
  Dice dice(seed << 16 | features);
  // When a test asks for several kinds of constraint, each case has some of them.
  if ((features & every_constraint) == every_constraint) features &= ~dice.below(every_constraint + 1);
  const std::size_t most = features & large ? 20'000 : features & wide_node ? 1500 : 500;
  while (true) {
    Problem problem = random_problem(dice, features);
    IdentifyOptions options;
    draw_options(dice, options, features);
    if (features & large && !function_choices(problem, options, most / 20).empty()) continue;
    if (function_choices(problem, options, most).empty()) continue;
    if (!(features & no_experiments) && !needs_explaining(problem) && dice.percent(90)) continue;
    if (features & false_positives) {
      options.semantics = dice.pick<Semantics>({Semantics::general, Semantics::asynchronous});
      if (!has_false_positive(problem, options)) continue;
    }
    return {problem, options, dice};
  }
}

Family random_networks(Case& test, std::size_t count, bool unruly) {
  Family networks(test.problem.pkn.size());
  while (networks.size() < count) networks.add(random_network(test.dice, test.problem, unruly));
  return networks;
}

std::vector<std::uint64_t> seeds(std::uint64_t usual) {
  std::vector<std::uint64_t> result(from_environment("BOOLFIT_SEEDS", usual));
  std::iota(result.begin(), result.end(), from_environment("BOOLFIT_FIRST_SEED", 1));
  return result;
}

}  // namespace boolfit::brute
