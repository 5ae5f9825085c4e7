#include "search/optimise/neighbourhood_search.hpp"

#include <algorithm>

#include "boolfit/model/rest.hpp"

namespace boolfit::search {
namespace {

// By observation. The witness is settled.
std::vector<Weight> payments_of(const Witness& witness, const Instance& instance) {
  std::vector<Weight> paid;
  paid.reserve(instance.timeline.observations.size());
  for (const auto& [reads, point, payment, plateau] : instance.timeline.observations) {
    const Timeline::Point& when = instance.timeline.points[point];
    const Ending* const ending = plateau ? &witness.endings[when.experiment] : nullptr;
    if (witness.trace[when.experiment][when.index][reads.node] != reads.value)
      paid.push_back(payment);
    else if (ending && ending->open[reads.node])
      paid.push_back(open_payment(payment, instance.options.factor));
    else
      paid.push_back(ending && ending->state[reads.node] != reads.value ? payment : 0);
  }
  return paid;
}

}  // namespace

// Grows at random from a readout, which is the likelier the more it pays.
std::vector<bool> NeighbourhoodSearch::choose_free_nodes(const std::vector<Weight>& paid,
                                                         const Network& network) {
  const Space& space = instance_.space;
  std::vector<double> odds(space.size());
  for (std::size_t i = 0; i < paid.size(); ++i)
    odds[instance_.timeline.observations[i].reads.node] += static_cast<double>(paid[i]);
  for (Node node = 0; node < space.size(); ++node)
    odds[node] +=
        static_cast<double>(1 + instance_.size_price * static_cast<Weight>(network.functions[node].size()));
  std::vector<Node> chosen{std::discrete_distribution<Node>(odds.begin(), odds.end())(random_)};
  std::vector<bool> free(space.size());
  free[chosen[0]] = true;
  const auto wanted = 1 + static_cast<std::size_t>(random_() % static_cast<std::uint64_t>(2 * width_));
  for (std::size_t tries = 20 * wanted; tries-- && chosen.size() < wanted;) {
    const auto& regulators = space.regulators[chosen[random_() % chosen.size()]];
    if (regulators.empty()) continue;
    const Node next = regulators[random_() % regulators.size()].node;
    // A readout is known from its data, so what lies behind it matters less.
    if (free[next] || space.input[next] || (space.readout[next] && random_() % 3)) continue;
    free[next] = true;
    chosen.push_back(next);
  }
  return free;
}

void NeighbourhoodSearch::offer(Subtree& subtree) {
  std::vector<NodeTerm> terms = observable_part(subtree.functions().network(), instance_.space);
  Scenario scenario = scenario_of(subtree.encoding);
  // The proof may have moved nodes whose functions are dropped, since they lead to no readout.
  std::vector<char> moving = instance_.space.input;
  for (const NodeTerm term : terms) moving[term.node] = 1;
  keep_moves(scenario.moves, moving);
  Solution solution{std::move(terms), witness(subtree.instance(), scenario), Incumbent::none};
  solution.score = replayed_score(solution, instance_);
  incumbent_.offer(std::move(solution));
}

std::uint64_t NeighbourhoodSearch::run() {
  Solution best = incumbent_.copy();
  const Network network = instance_.space.network(best.terms);
  settle(best.witness, network, instance_);
  const std::vector<Weight> paid = payments_of(best.witness, instance_);
  const std::vector<bool> free = choose_free_nodes(paid, network);

  Space space = instance_.space;
  for (const auto [node, literals] : best.terms)
    if (!free[node]) space.listed[node].push_back(literals);
  for (Node node = 0; node < space.size(); ++node)
    if (!free[node] && space.listed[node].empty()) space.regulators[node].clear();
  // What the other readouts pay now is written off, so that no time goes into proving that they must.
  Timeline timeline = instance_.timeline;
  Weight cost = instance_.size_price * static_cast<Weight>(network.size());
  for (std::size_t i = 0; i < paid.size(); ++i) {
    Timeline::Observation& observation = timeline.observations[i];
    if (free[observation.reads.node])
      cost += paid[i];
    else
      observation.payment -= paid[i];
  }
  Instance part{instance_.problem, space, timeline, instance_.options, instance_.semantics};
  part.size_price = instance_.size_price;
  part.sized = part.size_price > 0;

  Subtree subtree(part);
  Solver& solver = subtree.solver();
  for (const NodeTerm term : best.terms)
    if (!free[term.node]) solver.add_clause({subtree.functions().uses(term)});
  solver.set_target_phases(subtree.functions().phases(best.terms));
  subtree.score.harden(solver, cost - 1);
  subtree.score.begin(solver);
  const Subtree::Target target{[&] { return cost - 1; },
                               [&](Weight found) {
                                 if (found >= cost) return;
                                 cost = found;
                                 offer(subtree);
                               }};
  const std::uint64_t effort = instance_.tuning().neighbourhood_work * timeline.cells.size();
  const bool exhausted = subtree.minimise(subtree.score, {}, target, effort) != Status::unknown;
  width_ = std::clamp(width_ * (exhausted ? 1.05 : 0.85), 1.0, 100.0);
  return solver.ticks() + 200 * std::uint64_t{solver.literal_count()} + 20 * timeline.cells.size();
}

}  // namespace boolfit::search
