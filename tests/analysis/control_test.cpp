#include "boolfit/analysis/control.hpp"

#include <catch2/catch.hpp>
#include <map>

#include "analysis/fate.hpp"
#include "boolfit/analysis/random.hpp"

namespace boolfit::control_test {
namespace {

constexpr Node nodes = 5;
constexpr unsigned states = 1U << nodes;

Network any_network(Random& random, Node size = nodes) {
  Network network{std::vector<Function>(size)};
  for (Function& function : network.functions) {
    for (std::size_t terms = random.below(8) ? 1 + random.below(2) : 0; terms--;) {
      Term& term = function.emplace_back();
      for (const std::size_t node : random.choose(1 + random.below(2), size))
        term.push_back({static_cast<Node>(node), random.chance(0.65)});
    }
    std::ranges::sort(function);
    function.erase(std::ranges::unique(function).begin(), function.end());
  }
  return network;
}

/// The states of the attractors that can be reached, from the transitive closure of the whole state graph.
std::vector<unsigned> lasting_states(const Network& network, State start, const std::vector<Literal>& clamps,
                                     Semantics semantics) {
  unsigned held = 0;
  for (const auto [node, value] : clamps) start[node] = value, held |= 1U << node;
  std::vector<std::uint32_t> reaches(states);
  for (unsigned from = 0; from < states; ++from) {
    const State state(nodes, from);
    unsigned unstable = 0;
    for (Node node = 0; node < nodes; ++node)
      unstable |= unsigned{network.next(node, state) != state[node]} << node;
    unstable &= ~held;
    for (unsigned change = 0; change < states; ++change) {
      const bool allowed =
          semantics == Semantics::synchronous
              ? change == unstable
              : !(change & ~unstable) && (semantics == Semantics::general || std::has_single_bit(change));
      if (allowed || !change) reaches[from] |= 1U << (from ^ change);
    }
  }
  for (unsigned via = 0; via < states; ++via)
    for (std::uint32_t& row : reaches)
      if (row >> via & 1) row |= reaches[via];
  std::vector<unsigned> lasting;
  for (unsigned state = 0; state < states; ++state) {
    bool returns = reaches[start.to_ulong()] >> state & 1;
    for (unsigned next = 0; next < states; ++next)
      returns &= !(reaches[state] >> next & 1) || reaches[next] >> state & 1;
    if (returns) lasting.push_back(state);
  }
  return lasting;
}

bool always(const std::vector<unsigned>& lasting, Literal literal) {
  return std::ranges::all_of(lasting,
                             [&](unsigned state) { return (state >> literal.node & 1) == literal.value; });
}

}  // namespace

TEST_CASE("control sets and their shares are those of the whole state graph") {
  std::size_t listed = 0, partial = 0;
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    FitOptions options;
    options.semantics =
        std::array{Semantics::general, Semantics::asynchronous, Semantics::synchronous}[seed % 3];
    options.threads = 1 + seed % 2;
    ControlQuestion question{{{0, random.chance(0.5)}}, {}, {}, {}, 2};
    if (random.chance(0.3)) question.goal.push_back({1, random.chance(0.5)});
    if (random.chance(0.5)) question.condition = {{4, true}};
    for (Node node = 1; node < nodes; ++node)
      question.candidates.insert(question.candidates.end(), {{node, false}, {node, true}});

    Family family(nodes);
    std::vector<State> starts;
    for (std::size_t count = 1 + random.below(3); count--;) {
      family.add(any_network(random));
      starts.emplace_back(nodes, random.below(states));
    }
    std::vector<std::vector<Literal>> goals(family.size(), question.goal);
    bool settles = true;
    for (std::size_t row = 0; row < family.size(); ++row) {
      const auto lasting =
          lasting_states(family.network(row), starts[row], question.condition, options.semantics);
      goals[row].push_back({2, always(lasting, {2, true})});
      settles &= always(lasting, goals[row].back());
    }
    if (settles && random.chance(0.4))
      question.kept = {2};
    else
      goals.assign(family.size(), question.goal);

    std::map<std::vector<Literal>, std::size_t> works{{{}, 0}}, expected, found;
    for (const Literal a : question.candidates)
      for (const Literal b : question.candidates)
        if (a == b || a.node < b.node) works[a == b ? std::vector{a} : std::vector{a, b}] = 0;
    for (auto& [set, count] : works) {
      std::vector<Literal> clamps = question.condition;
      clamps.append_range(set);
      for (std::size_t row = 0; row < family.size(); ++row) {
        const auto lasting = lasting_states(family.network(row), starts[row], clamps, options.semantics);
        count += std::ranges::all_of(goals[row], [&](Literal literal) { return always(lasting, literal); });
      }
    }
    for (const auto& [set, count] : works) {
      const auto does_as_well = [&](const auto& part) {
        return part.first != set && std::ranges::includes(set, part.first) && part.second >= count;
      };
      if (count && std::ranges::none_of(works, does_as_well)) expected[set] = count;
    }

    const Controls controls = find_controls(family, starts, question, options);
    for (const ControlSet& set : controls.sets) {
      found[set.interventions] = set.networks;
      partial += set.networks < family.size();
    }
    listed += found.size();
    REQUIRE(controls.undecided == 0);
    REQUIRE((found == expected));
  }
  CHECK(listed > 300);
  CHECK(partial > 50);
}

TEST_CASE("random walks decide most of what trap spaces leave open, and agree with a visit of all states") {
  constexpr Node size = 10;
  std::size_t open = 0, working = 0, failing = 0;
  for (std::uint64_t seed = 0; open < 120; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = any_network(random, size);
    const fate::Circuit circuit(network, State(size, random.below(1U << size)), {},
                                {{0, random.chance(0.5)}});
    const std::vector<Literal> clamps{{static_cast<Node>(1 + random.below(size - 1)), random.chance(0.5)}};
    const Semantics semantics = seed % 2 ? Semantics::general : Semantics::asynchronous;
    fate::Batch batch(size);
    batch.add(clamps);
    if (batch.judge(circuit, semantics).open.none()) continue;
    ++open;
    const std::optional<bool> works = fate::Walkers(circuit, size).decide(clamps);
    if (!works) continue;
    REQUIRE(fate::explore(circuit, clamps, size, semantics, 1U << 2 * size) == works);
    ++(*works ? working : failing);
  }
  CHECK(working > 10);
  CHECK(failing > 10);
  CHECK(4 * (working + failing) > 3 * open);
}

TEST_CASE("an oscillator that must trip a latch counts as working, and as undecided with no allowance") {
  Family family(2);
  family.add(Network{{{{{0, false}}}, {{{0, true}}, {{1, true}}}}});
  const ControlQuestion question{{{1, true}}, {}, {}, {}, 1};
  FitOptions options;
  CHECK(find_controls(family, {State(2)}, question, options).sets.size() == 1);
  options.max_states = 0;
  const Controls unproved = find_controls(family, {State(2)}, question, options);
  CHECK(unproved.sets.empty());
  CHECK(unproved.undecided == 1);
}

}  // namespace boolfit::control_test
