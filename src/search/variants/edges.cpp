// Which one edge, added to the PKN, lets a network fit better.

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"
#include "parallel/task_pool.hpp"
#include "search/variants/workbench.hpp"

namespace boolfit::search {
namespace {

/// Each round gives more edits to fewer edges, the best so far.
struct EdgeRound {
  std::size_t edges;
  std::uint64_t edits;
  double heat;
};
constexpr std::array<EdgeRound, 4> edge_rounds{
    {{SIZE_MAX, 300, 0.05}, {1500, 300, 0.05}, {150, 2500, 0.15}, {40, 8000, 0.2}}};

bool uses_edge(const Network& network, Edge edge) {
  return std::ranges::contains(network.functions[edge.target] | std::views::join, edge.regulator);
}

/// The functions that one step makes from `terms` with the new regulator.
std::vector<Terms> ways_to_use(const Terms& terms, Mask fresh, std::size_t regulators) {
  std::vector<Terms> ways{{fresh}};
  const auto add_term = [&](Mask term) {
    if (terms.size() < terms.capacity()) ways.emplace_back(terms).push_back(term);
  };
  add_term(fresh);
  for (std::size_t i = 0; i < regulators; ++i)
    if (bit(i) != fresh) add_term(fresh | bit(i)), ways.push_back({fresh | bit(i)});
  for (std::size_t i = 0; i < terms.size(); ++i) {
    ways.emplace_back(terms)[i] |= fresh;
    for_each_bit(terms[i], [&](std::uint32_t old) { ways.emplace_back(terms)[i] ^= fresh | bit(old); });
  }
  if (terms.size() > 1)
    for (Mask& term : ways.emplace_back(terms)) term |= fresh;
  return ways;
}

bool lawful(const Terms& terms, Node node, const Space& space) {
  Mask support = 0;
  for (const Mask term : terms) {
    support |= term;
    if (static_cast<std::size_t>(std::popcount(term)) > space.longest_term ||
        std::ranges::count_if(terms, [&](Mask other) { return within(other, term); }) > 1)
      return false;
  }
  return !(support & space.opposites(node, support));
}

class EdgeSearch {
 public:
  EdgeSearch(const Problem& problem, const Fitted& base, const IdentifyOptions& options)
      : options_(options),
        space_(problem, options.max_clause_length, options.fully_controllable),
        specimen_(problem, space_, options),
        outline_(problem) {
    for (Experiment& experiment : outline_.data.experiments) experiment.points.clear();

    plain_.fitted.draft = base.draft;
    plain_.score = base_score_ = base.score;
  }

  std::vector<EdgeTrial> run(const std::vector<Edge>& edges,
                             const std::function<void(std::size_t, std::size_t)>& progress) {
    std::vector<Entry> entries;
    entries.reserve(edges.size());
    for (const Edge edge : edges) entries.push_back({edge, {}, {}});
    std::size_t done = 0, total = 0;
    for (const EdgeRound& round : edge_rounds) total += std::min(round.edges, edges.size());
    parallel::TaskPool pool(options_.threads);
    std::mutex mutex;
    for (const EdgeRound& round : edge_rounds) {
      // What works for one regulator of a node often works for another.
      std::map<Node, Entry> leaders;
      for (const Entry& entry : entries)
        if (entry.with.score < plain_.score) leaders.try_emplace(entry.edge.target, entry);
      const auto promise = [&](const Entry& entry) {
        const auto leader = leaders.find(entry.edge.target);
        return std::pair(leader == leaders.end() ? unfound : leader->second.with.score, entry.with.score);
      };
      if (&round == &edge_rounds[1]) std::ranges::stable_sort(entries, {}, promise);
      const std::uint64_t seed = options_.seed + done;
      pool.for_each(std::min(round.edges, entries.size()), [&](std::size_t i) {
        throw_if_cancelled(options_.cancel);
        const auto leader = leaders.find(entries[i].edge.target);
        improve(entries[i], leader == leaders.end() ? nullptr : &leader->second, round, seed + i);
        const std::lock_guard lock(mutex);
        progress(++done, total);
      });
      for (Entry& entry : entries)
        if (Found without = std::exchange(entry.without, {}); without.score < plain_.score)
          plain_ = std::move(without);
      std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.with.score; });
    }
    std::vector<EdgeTrial> trials;
    if (plain_.score < base_score_) trials.push_back({{}, plain_.fitted});
    for (Entry& entry : entries)
      if (entry.with.score < plain_.score) trials.push_back({entry.edge, std::move(entry.with.fitted)});
    return trials;
  }

 private:
  static constexpr Weight unfound = std::numeric_limits<Weight>::max();
  struct Found {
    Fitted fitted;
    Weight score = unfound;
  };
  struct Entry {
    Edge edge;
    Found with, without;
  };

  void improve(Entry& entry, const Entry* leader, const EdgeRound& round, std::uint64_t seed) const {
    const auto [regulator, target] = entry.edge;
    Problem widened = outline_;
    widened.pkn.add_edge(regulator, target);
    if (widened.pkn.regulators(target).size() > most_regulators) return;
    const Space space(widened, options_.max_clause_length, options_.fully_controllable);
    const Mask fresh = space.mask(target, {regulator});
    if (!fresh) return;
    Workbench bench(specimen_, space, options_.size_price, seed);
    const auto record = [&] {
      if (bench.simulator.score() >= std::min(plain_.score, entry.with.score) || !bench.sound()) return;
      Found& found = uses_edge(bench.network(), entry.edge) ? entry.with : entry.without;
      if (bench.simulator.score() >= std::min(found.score, plain_.score)) return;
      if (Fitted fitted = bench.fitted(); fitted.score < found.score)
        found.score = fitted.score, found.fitted = std::move(fitted);
    };

    if (leader && leader->with.score < entry.with.score) {
      boolfit::Draft borrowed = leader->with.fitted.draft;
      for (Literal& literal : borrowed.network.functions[target] | std::views::join)
        if (literal == leader->edge.regulator) literal = regulator;
      bench.load(borrowed);
      if (lawful(bench.simulator.function(target), target, space))
        adopt_best(bench, entry.edge, {bench.simulator.function(target)}), record();
    }
    if (entry.with.score < plain_.score) {
      bench.load(entry.with.fitted.draft);
    } else {
      bench.load(plain_.fitted.draft);
      adopt_best(bench, entry.edge,
                 ways_to_use(bench.simulator.function(target), fresh, space.regulators[target].size()));
      record();
      if (!bench.sound()) bench.load(plain_.fitted.draft);
    }

    // The annealer edits near the readouts of its space's order, and only those past the edge are of
    // interest.
    Space near = space;
    const std::vector<bool> affected = downstream_of(widened.pkn, {target});
    std::erase_if(near.order, [&](Node node) { return !affected[node]; });
    const Instance focus = specimen_.instance(near, options_.size_price);
    Annealer annealer(focus, bench.simulator, specimen_.schedule, seed);
    constexpr std::uint64_t batch = 50;
    for (std::uint64_t edits = 0; edits < round.edits; edits += batch) {
      annealer.run(batch, temperature_at(static_cast<double>(edits) / static_cast<double>(round.edits),
                                         round.heat, options_.factor));
      record();
    }
  }

  /// Gives the target the best of these functions. A new regulator that has no function gets the best simple
  /// one.
  static void adopt_best(Workbench& bench, Edge edge, const std::vector<Terms>& ways) {
    const Space& space = bench.instance.space;
    Simulator& simulator = bench.simulator;
    const Node source = edge.regulator.node;
    std::vector<Terms> supplies;
    if (source != edge.target && simulator.function(source).empty() && !space.input[source])
      for (std::size_t i = 0; i < space.regulators[source].size(); ++i) supplies.push_back({bit(i)});
    if (supplies.empty() || space.source[source]) supplies.push_back(simulator.function(source));
    const auto apply = [&](const Terms& supply, const Terms& way, Weight most) {
      simulator.set_function(source, supply);
      simulator.set_function(edge.target, way);
      return simulator.update(most);
    };
    std::optional<std::pair<Terms, Terms>> best;
    Weight least = unfound / 2;
    for (const Terms& way : ways) {
      if (!lawful(way, edge.target, space)) continue;
      for (const Terms& supply : supplies) {
        if (apply(supply, way, least - 1) && bench.annealer.admissible())
          least = simulator.score(), best = {supply, way};
        simulator.undo();
      }
    }
    if (best) apply(best->first, best->second, unfound / 2), simulator.commit();
  }

  const IdentifyOptions& options_;
  Space space_;
  Specimen specimen_;
  Problem outline_;  // Without measurements, so that it is quick to copy.
  Weight base_score_;
  Found plain_;  // The best with no new edge.
};

}  // namespace
}  // namespace boolfit::search

namespace boolfit {

std::vector<EdgeTrial> try_edges(const Problem& problem, const Fitted& base, const std::vector<Edge>& edges,
                                 const IdentifyOptions& options,
                                 const std::function<void(std::size_t, std::size_t)>& progress) {
  return search::EdgeSearch(problem, base, options).run(edges, progress);
}

}  // namespace boolfit
