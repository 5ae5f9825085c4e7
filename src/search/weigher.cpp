#include "search/weigher.hpp"

#include <algorithm>

#include "search/box.hpp"

namespace boolfit::search {
namespace {

// Past these, remembering costs more than it saves.
constexpr std::size_t lesson_room = 20'000'000, most_lessons = 20'000;
constexpr std::uint64_t searches_per_subtree = 200;

}  // namespace

bool Weigher::applies(const Lesson& lesson, Node node, const std::vector<Mask>& function) const {
  const auto demand = std::partition_point(lesson.demands.begin(), lesson.demands.end(),
                                           [&](const Demand& d) { return d.node < node; });
  if (demand != lesson.demands.end() && demand->node == node) {
    Mask all = 0;
    for (const Mask term : function) all |= term;
    const bool both_signs = all & strict_.space.opposites(node, all);
    const bool by_meta_states =
        strict_.semantics == Semantics::permissive || ends_at_rest(lenient_.timeline.rest);
    if (!demand->met_by(function) || (both_signs && by_meta_states)) return false;
  }
  auto condition = std::partition_point(lesson.conditions.begin(), lesson.conditions.end(),
                                        [&](const Condition& c) { return c.term.node < node; });
  for (; condition != lesson.conditions.end() && condition->term.node == node; ++condition) {
    const Mask term = condition->term.literals;
    if ((term ? std::count(function.begin(), function.end(), term) > 0 : !function.empty()) !=
        condition->used)
      return false;
  }
  return true;
}

const boost::dynamic_bitset<std::uint64_t>& Weigher::lessons_for(const Masks& network) {
  if (lessons_.size() > std::min(most_lessons, lesson_room / (lenient_.timeline.cells.size() + 1))) {
    lessons_.clear();
    applicable_.clear();
  }
  applicable_.resize(network.size());
  found_.resize(lessons_.size());
  found_.set();
  for (Node node = 0; node < network.size() && found_.any(); ++node) {
    if (strict_.space.listed[node].empty()) continue;
    auto& applicable = applicable_[node][network[node]];
    while (applicable.size() < lessons_.size())
      applicable.push_back(applies(lessons_[applicable.size()], node, network[node]));
    found_ &= applicable;
  }
  return found_;
}

// A subtree keeps what it learns from one network for the next, but also the counters of their cores.
Subtree& Weigher::subtree(bool strict) {
  auto& kept = subtrees_[strict];
  if (!kept || kept->counters.undecided || (!strict && ++uses_[strict] % searches_per_subtree == 0))
    kept = std::make_unique<Subtree>(strict ? strict_ : lenient_);
  return *kept;
}

std::shared_ptr<const Weigher::Solution> Weigher::learn_solution(Subtree& subtree) {
  const Setting& setting = subtree.setting();
  const Scenario scenario = subtree.scenario();
  auto solution = std::make_shared<Solution>();
  solution->witness = witness(setting, scenario);
  solution->rmse = rmse(setting.problem.data, solution->witness.trace, setting.options.factor);
  const Timeline& timeline = lenient_.timeline;
  for (std::uint32_t i = 0; i < timeline.observations.size() && &setting == &lenient_; ++i) {
    const Timeline::Observation& seen = timeline.observations[i];
    const Timeline::Point& when = timeline.points[seen.point];
    if (solution->witness.trace[when.experiment][when.index][seen.reads.node] != seen.reads.value)
      solution->errors.push_back(i);
  }
  solution->fates = scenario.fates;
  solution->weight = weight_of(setting, solution->witness.trace, scenario.fates);
  if (setting.semantics == Semantics::synchronous || !setting.problem.constraints.fixpoints.empty())
    return solution;
  Lesson& lesson = lessons_.emplace_back();
  lesson.demands = demands(setting, scenario);
  std::sort(lesson.demands.begin(), lesson.demands.end(),
            [](const Demand& a, const Demand& b) { return a.node < b.node; });
  return lesson.solution = solution;
}

Weigher::Lesson& Weigher::learn_premises(const Subtree& subtree, Lits premises) {
  std::vector<Lit> distinct(premises.begin(), premises.end());
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  Lesson& lesson = lessons_.emplace_back();
  for (const Lit lit : distinct) {
    if (subtree.meaning(lit).kind != Meaning::Kind::choice) continue;
    const Functions::Choice& choice = subtree.choices()[subtree.meaning(lit).a];
    lesson.conditions.push_back({{choice.node, choice.literals}, !positive(lit)});
  }
  std::sort(lesson.conditions.begin(), lesson.conditions.end(),
            [](const Condition& a, const Condition& b) { return a.term < b.term; });
  return lesson;
}

Weigher::Verdict Weigher::recall(const Masks& network) {
  Verdict known;
  const auto& found = lessons_for(network);
  for (std::size_t i = found.find_first(); i != found.npos; i = found.find_next(i)) {
    const Lesson& lesson = lessons_[i];
    known.bound = std::max(known.bound, lesson.bound);
    if (lesson.solution && (!known.best || lesson.solution->weight < known.best->weight))
      known.best = lesson.solution;
    if (known.proved()) break;
  }
  return known;
}

Weigher::Verdict Weigher::weigh(const Masks& network, Verdict known, Weight rival, std::uint64_t& allowance) {
  if (known.proved()) return known;
  if (known.bound == 0 && lenient_.timeline.rest == Rest::none) {
    Subtree& perfect = subtree(true);
    const Outcome outcome = perfect.search(perfect.assume_network(network), 0);
    if (outcome == Outcome::found) return {learn_solution(perfect), 0};
    if (outcome == Outcome::stopped || perfect.counters.undecided) return {};
    known.bound = learn_premises(perfect, perfect.core()).bound = 1;
  }
  if (known.proved() || (known.bound > rival && allowance == 0)) return known;

  Subtree& search = subtree(false);
  const std::vector<Lit> assumptions = search.assume_network(network);
  std::vector<Lit> premises;
  const Weight enough = known.best ? known.best->weight - 1 : std::numeric_limits<Weight>::max();
  Weight most = std::min(enough, rival);
  const Subtree::Target target{[&] { return most; }, [](Weight) {}, &premises};
  search.weight.clear(search);
  search.weight.begin(search);
  Outcome outcome = known.bound > rival
                        ? Outcome::refuted
                        : search.minimise(search.weight, assumptions, target, Solver::unlimited);
  if (outcome == Outcome::refuted && most < enough) {
    most = enough;
    const std::uint64_t start = search.work();
    outcome = search.minimise(search.weight, assumptions, target,
                              start + std::min(allowance, Solver::unlimited / 2));
    allowance -= std::min(allowance, search.work() - start);
  }
  if (search.counters.undecided) return known;
  if (outcome == Outcome::found) known.best = learn_solution(search);
  const Weight bound = outcome != Outcome::stopped && known.best ? known.best->weight : search.weight.bound();
  if (bound > known.bound) known.bound = learn_premises(search, premises).bound = bound;
  return known;
}

std::optional<Obstacle> Weigher::obstacle(const Masks& network, const Solution& solution) {
  const auto& found = lessons_for(network);
  for (std::size_t i = found.find_first(); i != found.npos; i = found.find_next(i))
    if (lessons_[i].obstacle && lessons_[i].errors == solution.errors && lessons_[i].fates == solution.fates)
      return lessons_[i].obstacle;

  Subtree& search = subtree(false);
  const Timeline& timeline = lenient_.timeline;
  const std::vector<Lit> terms = search.assume_network(network);
  std::vector<Lit> premises;
  auto end = static_cast<std::uint32_t>(timeline.points.size());
  // Each refutation shows that the points up to its last one are too many.
  for (;;) {
    std::vector<Lit> assumptions = terms;
    for (std::uint32_t i = 0; i < timeline.observations.size(); ++i)
      if (timeline.observations[i].point < end &&
          !std::binary_search(solution.errors.begin(), solution.errors.end(), i))
        assumptions.push_back(search.state(timeline.observations[i].reads, timeline.observations[i].point));
    for (std::size_t i = 0; i < timeline.plateaus.size(); ++i)
      if (timeline.plateaus[i].point < end)
        assumptions.push_back(search.at_least(timeline.plateaus[i], solution.fates[i]));
    if (search.search(assumptions, 0) != Outcome::refuted || search.counters.undecided) break;
    premises = search.core();
    end = 0;
    for (const Lit lit : premises)
      if (const auto [kind, subject, point] = search.meaning(lit);
          kind == Meaning::Kind::value || kind == Meaning::Kind::outcome)
        end = std::max(end, point);
    if (end == 0) return std::nullopt;
  }
  if (end == timeline.points.size()) return std::nullopt;
  Lesson& lesson = learn_premises(search, premises);
  lesson.errors = solution.errors;
  lesson.fates = solution.fates;
  return lesson.obstacle =
             Obstacle{timeline.points[end].experiment, std::max(timeline.points[end].index, 1U) - 1};
}

}  // namespace boolfit::search
