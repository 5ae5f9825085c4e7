// Error detection: one search over all the given networks at once, asked about each measurement in turn.

#include <algorithm>

#include "boolfit/model/rest.hpp"
#include "boolfit/search/fit.hpp"
#include "search/enumerate/zdd/builder.hpp"
#include "search/evaluate/evaluator.hpp"
#include "search/optimise/branch_and_bound.hpp"

namespace boolfit {
namespace search {
namespace {

void confine(Subtree& subtree, const Zdd& networks, Weight price) {
  std::vector<Lit> used;
  used.reserve(networks.terms.size());
  // A control node's terms are not part of the search.
  for (const NodeTerm term : networks.terms)
    used.push_back(term.literals ? subtree.functions().uses(term) : subtree.encoding.new_literal());
  for (std::size_t i = 0; i < used.size() && price; ++i)
    subtree.score.add(subtree.solver(), used[i], price * std::popcount(networks.terms[i].literals));
  std::vector<Lit> member{Lit::no, Lit::yes};
  const auto go_on = [&](Lit way, std::size_t from, Zdd::Ref to) {
    const std::size_t until = to > Zdd::end ? networks.vertices[to].term : used.size();
    for (; from < until && to != Zdd::none; ++from) subtree.solver().require(way, {~used[from]});
    subtree.solver().require(way, {member[to]});
  };
  for (const Zdd::Vertex& vertex : std::span(networks.vertices).subspan(2)) {
    const Lit with = subtree.encoding.new_literal(), without = subtree.encoding.new_literal();
    subtree.solver().require(with, {used[vertex.term]});
    go_on(with, vertex.term + 1, vertex.with);
    go_on(without, vertex.term, vertex.without);
    member.push_back(subtree.encoding.new_literal());
    subtree.solver().require(member.back(), {with, without});
  }
  const Lit any = subtree.encoding.new_literal();
  go_on(any, 0, networks.root);
  subtree.solver().add_clause({any});
}

}  // namespace
}  // namespace search

Suspects find_suspects(const Problem& problem, const Family& networks, Weight score,
                       const FitOptions& options) {
  using namespace search;
  if (score == 0 || networks.empty()) return {};
  const Space space(problem, networks);
  const Timeline timeline(problem, space, options, Leniency::all);
  ZddBuilder builder(space);
  const Zdd members = builder.zdd(builder.add(networks));
  Context context(options);
  Instance instance{problem, space, timeline, options, options.semantics};
  Forest forest;
  const auto plant = [&] {
    forest.clear();
    forest.push_back(std::make_unique<Subtree>(instance));
    confine(*forest[0], members, options.size_price);
    Incumbent best;
    optimise(forest, {&Subtree::score, 0, score}, best, context);
    return best.cost().load();
  };
  if (plant() < score) {
    instance.every_trace = true;
    plant();
  }

  const auto& observations = timeline.observations;
  enum Finding { missed, unsettled, matched };
  std::vector<std::array<bool, 3>> seen(observations.size());
  bool gave_up = false;
  for (const auto& subtree : forest) {
    const auto conditions = [&](std::size_t i, int finding) -> std::array<Lit, 2> {
      const auto& [reads, point, payment, plateau] = observations[i];
      const Lit met = subtree->encoding.traces.state(reads, point);
      if (finding == missed) return {~met, Lit::yes};
      const Fate enough = open_payment(payment, options.factor) ? Fate::stays : Fate::wavers;
      const Lit held =
          plateau ? subtree->encoding.rest.at_least(timeline.plateaus[*plateau], enough) : Lit::yes;
      return {met, with_value(held, finding == matched)};
    };
    for (std::size_t i = 0; i < 3 * observations.size() && !gave_up && !context.cancelled(); ++i) {
      const auto wanted = conditions(i / 3, static_cast<int>(i % 3));
      if (seen[i / 3][i % 3] || wanted[1] == Lit::no) continue;
      const Status status = subtree->solve(wanted, 0, work_deadline(*subtree));
      gave_up = status == Status::unknown;
      if (status != Status::satisfiable) continue;
      for (std::size_t j = 0; j < observations.size(); ++j)
        for (const int finding : {missed, unsettled, matched})
          seen[j][finding] |= std::ranges::all_of(conditions(j, finding),
                                                  [&](Lit l) { return subtree->solver().is_true(l); });
    }
    context.count(subtree->take_counters());
  }

  Suspects result;
  result.proved = !gave_up && !context.cancelled() && context.counters().undecided == 0;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    if (!seen[i][missed] && !seen[i][unsettled]) continue;
    const Timeline::Point& point = timeline.points[observations[i].point];
    for (const Measurement& measurement :
         problem.data.experiments[point.experiment].points[point.index].measurements)
      if (measurement.node == observations[i].reads.node)
        result.measurements.push_back({point.experiment, point.index, measurement, !seen[i][matched],
                                       !seen[i][unsettled], seen[i][unsettled]});
  }
  std::sort(result.measurements.begin(), result.measurements.end(), [](const Suspect& a, const Suspect& b) {
    return std::tie(a.experiment, a.point, a.measurement.node) <
           std::tie(b.experiment, b.point, b.measurement.node);
  });
  return result;
}

}  // namespace boolfit
