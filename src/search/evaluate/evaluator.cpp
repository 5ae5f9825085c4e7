#include "search/evaluate/evaluator.hpp"

#include <algorithm>

#include "search/enumerate/box.hpp"

namespace boolfit::search {
namespace {

// Past these, remembering costs more than it saves.
constexpr std::size_t cache_room = 20'000'000;
constexpr std::uint64_t searches_per_subtree = 200;

}  // namespace

std::uint64_t work_deadline(const Subtree& subtree) {
  const Instance& instance = subtree.instance();
  if (instance.semantics == Semantics::permissive) return unlimited;
  return subtree.solver().work() + std::min(instance.options.max_work, unlimited / 2);
}

bool Evaluator::applies(const CacheEntry& entry, Node node, const std::vector<Mask>& function) const {
  const auto demand = std::partition_point(entry.demands.begin(), entry.demands.end(),
                                           [&](const Demand& d) { return d.node < node; });
  if (demand != entry.demands.end() && demand->node == node) {
    Mask all = 0;
    for (const Mask term : function) all |= term;
    const bool both_signs = all & strict_.space.opposites(node, all);
    const bool by_meta_states =
        strict_.semantics == Semantics::permissive || ends_at_rest(lenient_.timeline.rest);
    if (!demand->met_by(function) || (both_signs && by_meta_states)) return false;
  }
  auto condition = std::partition_point(entry.conditions.begin(), entry.conditions.end(),
                                        [&](const Condition& c) { return c.term.node < node; });
  for (; condition != entry.conditions.end() && condition->term.node == node; ++condition) {
    const Mask term = condition->term.literals;
    if ((term ? std::count(function.begin(), function.end(), term) > 0 : !function.empty()) !=
        condition->used)
      return false;
  }
  return true;
}

const boost::dynamic_bitset<std::uint64_t>& Evaluator::entries_for(const Masks& network) {
  if (cache_.size() > std::min<std::size_t>(strict_.tuning().cached_results,
                                            cache_room / (lenient_.timeline.cells.size() + 1))) {
    cache_.clear();
    applicable_.clear();
  }
  applicable_.resize(network.size());
  found_.resize(cache_.size());
  found_.set();
  for (Node node = 0; node < network.size() && found_.any(); ++node) {
    if (strict_.space.listed[node].empty()) continue;
    auto& applicable = applicable_[node][network[node]];
    while (applicable.size() < cache_.size())
      applicable.push_back(applies(cache_[applicable.size()], node, network[node]));
    found_ &= applicable;
  }
  return found_;
}

// A subtree keeps what it learns from one network for the next, but also the totalizers of their cores.
Subtree& Evaluator::subtree(bool strict) {
  auto& kept = subtrees_[strict];
  if (!kept || kept->encoding.counters.undecided || (!strict && ++uses_[strict] % searches_per_subtree == 0))
    kept = std::make_unique<Subtree>(strict ? strict_ : lenient_);
  return *kept;
}

std::shared_ptr<const Evaluator::Solution> Evaluator::learn_solution(Subtree& subtree) {
  const Instance& instance = subtree.instance();
  const Scenario scenario = scenario_of(subtree.encoding);
  auto solution = std::make_shared<Solution>();
  solution->witness = witness(instance, scenario);
  solution->rmse = rmse(instance.problem.data, solution->witness.trace, instance.options.factor);
  const Timeline& timeline = lenient_.timeline;
  for (std::uint32_t i = 0; i < timeline.observations.size() && &instance == &lenient_; ++i) {
    const Timeline::Observation& seen = timeline.observations[i];
    const Timeline::Point& when = timeline.points[seen.point];
    if (solution->witness.trace[when.experiment][when.index][seen.reads.node] != seen.reads.value)
      solution->errors.push_back(i);
  }
  solution->fates = scenario.fates;
  solution->weight = weight_of(instance, solution->witness.trace, scenario.fates);
  if (instance.semantics == Semantics::synchronous || !instance.problem.constraints.fixpoints.empty())
    return solution;
  CacheEntry& entry = cache_.emplace_back();
  entry.demands = demands(instance, scenario);
  std::sort(entry.demands.begin(), entry.demands.end(),
            [](const Demand& a, const Demand& b) { return a.node < b.node; });
  return entry.solution = solution;
}

Evaluator::CacheEntry& Evaluator::learn_premises(const Subtree& subtree, Lits premises) {
  std::vector<Lit> distinct(premises.begin(), premises.end());
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  CacheEntry& entry = cache_.emplace_back();
  for (const Lit lit : distinct) {
    if (subtree.encoding.meaning(lit).kind != Kind::choice) continue;
    const FunctionEncoder::Choice& choice = subtree.functions().choices()[subtree.encoding.meaning(lit).a];
    entry.conditions.push_back({{choice.node, choice.literals}, !positive(lit)});
  }
  std::sort(entry.conditions.begin(), entry.conditions.end(),
            [](const Condition& a, const Condition& b) { return a.term < b.term; });
  return entry;
}

Evaluator::Verdict Evaluator::recall(const Masks& network) {
  Verdict known;
  const auto& found = entries_for(network);
  for (std::size_t i = found.find_first(); i != found.npos; i = found.find_next(i)) {
    const CacheEntry& entry = cache_[i];
    known.bound = std::max(known.bound, entry.bound);
    if (entry.solution && (!known.best || entry.solution->weight < known.best->weight))
      known.best = entry.solution;
    if (known.proved()) break;
  }
  return known;
}

Evaluator::Verdict Evaluator::weigh(const Masks& network, Verdict known, Weight rival,
                                    std::uint64_t& allowance) {
  if (known.proved()) return known;
  if (known.bound == 0 && lenient_.timeline.rest == Rest::none) {
    Subtree& perfect = subtree(true);
    const Status status =
        perfect.solve(perfect.functions().assume_network(network), 0, work_deadline(perfect));
    if (status == Status::satisfiable) return {learn_solution(perfect), 0};
    if (status == Status::unknown || perfect.encoding.counters.undecided) return {};
    known.bound = learn_premises(perfect, perfect.solver().core()).bound = 1;
  }
  if (known.proved() || (known.bound > rival && allowance == 0)) return known;

  Subtree& search = subtree(false);
  const std::vector<Lit> assumptions = search.functions().assume_network(network);
  std::vector<Lit> premises;
  const Weight enough = known.best ? known.best->weight - 1 : std::numeric_limits<Weight>::max();
  Weight most = std::min(enough, rival);
  const Subtree::Target target{[&] { return most; }, [](Weight) {}, &premises};
  search.score.clear(search.solver());
  search.score.begin(search.solver());
  Status status = known.bound > rival
                      ? Status::unsatisfiable
                      : search.minimise(search.score, assumptions, target, work_deadline(search));
  if (status == Status::unsatisfiable && most < enough) {
    most = enough;
    const std::uint64_t start = search.solver().work();
    status = search.minimise(search.score, assumptions, target, start + std::min(allowance, unlimited / 2));
    allowance -= std::min(allowance, search.solver().work() - start);
  }
  if (search.encoding.counters.undecided) return known;
  if (status == Status::satisfiable) known.best = learn_solution(search);
  const Weight bound = status != Status::unknown && known.best ? known.best->weight : search.score.bound();
  if (bound > known.bound) known.bound = learn_premises(search, premises).bound = bound;
  return known;
}

std::optional<Obstacle> Evaluator::obstacle(const Masks& network, const Solution& solution) {
  const auto& found = entries_for(network);
  for (std::size_t i = found.find_first(); i != found.npos; i = found.find_next(i))
    if (cache_[i].obstacle && cache_[i].errors == solution.errors && cache_[i].fates == solution.fates)
      return cache_[i].obstacle;

  Subtree& search = subtree(false);
  const Timeline& timeline = lenient_.timeline;
  const std::vector<Lit> terms = search.functions().assume_network(network);
  std::vector<Lit> premises;
  auto end = static_cast<std::uint32_t>(timeline.points.size());
  // Each refutation shows that the points up to its last one are too many.
  for (;;) {
    std::vector<Lit> assumptions = terms;
    for (std::uint32_t i = 0; i < timeline.observations.size(); ++i)
      if (timeline.observations[i].point < end &&
          !std::binary_search(solution.errors.begin(), solution.errors.end(), i))
        assumptions.push_back(
            search.encoding.traces.state(timeline.observations[i].reads, timeline.observations[i].point));
    for (std::size_t i = 0; i < timeline.plateaus.size(); ++i)
      if (timeline.plateaus[i].point < end)
        assumptions.push_back(search.encoding.rest.at_least(timeline.plateaus[i], solution.fates[i]));
    if (search.solve(assumptions, 0, work_deadline(search)) != Status::unsatisfiable ||
        search.encoding.counters.undecided)
      break;
    premises = search.solver().core();
    end = 0;
    for (const Lit lit : premises)
      if (const auto [kind, subject, point] = search.encoding.meaning(lit);
          kind == Kind::value || kind == Kind::outcome)
        end = std::max(end, point);
    if (end == 0) return std::nullopt;
  }
  if (end == timeline.points.size()) return std::nullopt;
  CacheEntry& entry = learn_premises(search, premises);
  entry.errors = solution.errors;
  entry.fates = solution.fates;
  return entry.obstacle =
             Obstacle{timeline.points[end].experiment, std::max(timeline.points[end].index, 1U) - 1};
}

}  // namespace boolfit::search
