#include "boolfit/search/identify.hpp"

#include <chrono>

#include "search/enumerate/enumerator.hpp"
#include "search/enumerate/selection.hpp"
#include "search/evaluate/candidates.hpp"
#include "search/evaluate/reweigh.hpp"
#include "search/optimise/branch_and_bound.hpp"

namespace boolfit {
namespace search {
namespace {

class Identifier {
 public:
  Identifier(const Problem& problem, const IdentifyOptions& options)
      : problem_(problem),
        options_(options),
        space_(problem, options.max_clause_length, options.fully_controllable),
        context_(options, options.progress) {
    result_.networks = Family(space_.size());
    context_.budget.allow(options.effort);
    // Local search knows no limit of size.
    if (can_simulate(problem, space_) && !(options.force_weight && options.force_size))
      heuristics_.emplace(problem, space_, options, incumbent_, context_);
  }

  Identification run() {
    if (options_.candidates) {
      list(best_candidates(problem_, space_, options_, result_));
    } else {
      if (least_score() && least_size()) enumerate();
      result_.undecided = context_.counters().undecided;
    }
    const bool uncounted = result_.census && !result_.census->exact;
    const bool stopped = context_.cancelled() && (uncounted || (!result_.complete && !result_.cut));
    result_.out_of_effort = stopped && context_.budget.spent();
    result_.cancelled = stopped && !result_.out_of_effort;
    if ((stopped || result_.undecided) && result_.networks.empty() && options_.shard.count == 1)
      list_incumbent();
    if (result_.undecided) result_.optimal = result_.optimal && proved_least_, result_.complete = false;
    if (result_.undecided && !proved_least_ && !options_.candidates) result_.bound = 0;
    if (result_.census && result_.undecided) result_.census->exact = false;
    if (!result_.census && (options_.count || options_.selection == Selection::sample))
      result_.census = Census{0, result_.complete, {}, {}};
    result_.networks = result_.networks.canonical(problem_.pkn);
    if (!result_.networks.empty() && result_.optimal && !options_.weight_tolerance)
      set_weight(result_.networks.network_size(0));
    end_phase("list");
    count_work();
    return std::move(result_);
  }

 private:
  void end_phase(const char* name) {
    const auto now = std::chrono::steady_clock::now();
    result_.statistics.seconds.emplace_back(
        name, std::chrono::duration<double>(now - std::exchange(phase_start_, now)).count());
  }

  void set_weight(std::size_t size) {
    result_.weight =
        std::max<Weight>(result_.score.value_or(0) - options_.size_price * static_cast<Weight>(size), 0);
  }

  std::size_t size_tolerance() const {
    return options_.family == FamilyKind::mincard ? options_.mincard_tolerance : 0;
  }

  void report_bound(Weight bound) {
    progress_.bound = std::max(bound, proved_bound_);
    if (incumbent_.cost() < Incumbent::none) progress_.best = incumbent_.cost();
    context_.report(progress_);
  }

  // Returns false if the run is stopped first.
  bool plant(Timeline timeline) {
    forest_.clear();
    timeline_ = std::move(timeline);
    instance_ =
        std::make_unique<Instance>(Instance{problem_, space_, *timeline_, options_, options_.semantics});
    instance_->observable = options_.family == FamilyKind::all || !has_boxes(*instance_);
    instance_->sized = options_.family == FamilyKind::mincard || options_.force_size;
    by_size_ = instance_->sized;
    instance_->size_price = options_.size_price;
    instance_->sized |= options_.size_price > 0;
    if (heuristics_ && Heuristics::leads(*instance_)) {
      heuristics_->lead([&] { report_bound(0); });
      if (context_.cancelled()) return false;
    }
    Subtree& subtree = *forest_.emplace_back(std::make_unique<Subtree>(*instance_));
    // With the weight given, larger networks have no bearing on the answer.
    if (options_.force_weight && options_.force_size)
      subtree.size_limit.cap(subtree.solver(), static_cast<Weight>(*options_.force_size + size_tolerance()));
    return true;
  }

  bool drops_many_points(const Timeline& timeline) const {
    std::size_t points = 0;
    for (const Experiment& experiment : problem_.data.experiments) points += experiment.points.size();
    return 3 * timeline.points.size() < 2 * points;
  }

  // A search that ends with no network at all has proved all that there is to prove.
  bool goes_on(const Optimum& optimum) {
    if (optimum.finished && forest_.empty()) result_.optimal = result_.complete = true;
    proved_least_ = context_.counters().undecided == 0;
    return !forest_.empty();
  }

  // The incumbent, unless it is outside a forced score.
  const Solution* best() const {
    const std::optional<Solution>& solution = incumbent_.solution();
    const bool fits = solution && solution->score <= options_.force_weight.value_or(solution->score) +
                                                         options_.weight_tolerance;
    return fits ? &*solution : nullptr;
  }

  // Nothing is claimed of a network until the certificate checker has replayed its trace.
  Weight checked_score(const Solution& solution) const {
    const Weight score = replayed_score(solution, *instance_);
    if (score < result_.bound && context_.counters().undecided == 0)
      throw std::logic_error("internal error: the best network beats the lower bound");
    return score;
  }

  // A stopped search has seen one trace of its best network, and there may be better ones.
  void list_incumbent() {
    if (!best()) return;
    result_.minimal = false;
    const Network network = space_.network(best()->terms);
    const bool constrained = !problem_.constraints.partial_functions.empty();
    result_.networks.add(constrained ? network : space_.network(observable_part(best()->terms, space_)));
    if (options_.force_weight) return;
    if (result_.score == result_.bound && !result_.undecided) {
      if (!options_.weight_tolerance) set_weight(result_.networks.network_size(0));
      return;
    }
    const std::size_t size = result_.networks.network_size(0);
    const Weight price = options_.size_price * static_cast<Weight>(size);
    const Weight known = checked_score(*best()) - options_.size_price * static_cast<Weight>(network.size());
    const Reweighing again =
        reweigh(problem_, result_.networks, options_, known, result_.undecided ? 0 : result_.bound - price);
    result_.score = again.weight + price;
    result_.weight = again.weight;
    result_.weighed = again.proved;
    if (again.rmse) result_.rmse = again.rmse;
  }

  bool least_score() {
    progress_.phase = "least score";
    Minimisation task{&Subtree::score, options_.weight_tolerance, options_.force_weight,
                      [&](Weight bound) { report_bound(bound); }};
    task.heuristics = heuristics_ ? &*heuristics_ : nullptr;
    task.known_solution = options_.known_solution;
    const bool stages =
        options_.tuning.strict_stages && problem_.constraints.rest == Rest::none && !options_.size_price;
    // Most data can be fitted perfectly, or at least wherever they rest, and those are much smaller problems.
    Optimum optimum;
    for (const Leniency leniency : {Leniency::none, Leniency::outside_long_runs, Leniency::all}) {
      if (leniency != Leniency::all && !stages) continue;
      Timeline timeline(problem_, space_, options_, leniency);
      const Weight room = timeline.firm_weight - 1 - options_.weight_tolerance;
      if (options_.force_weight.value_or(proved_bound_) > room) continue;
      if (leniency == Leniency::outside_long_runs && !drops_many_points(timeline)) continue;
      task.ceiling = room;
      optimum =
          plant(std::move(timeline)) ? optimise(forest_, task, incumbent_, context_) : Optimum{0, false};
      if (!forest_.empty() || !optimum.finished || options_.force_weight || leniency == Leniency::all) break;
      proved_bound_ = room + 1;
    }
    if (heuristics_ && (!optimum.finished || (context_.counters().undecided && !best())))
      heuristics_->finish();
    optimum.bound = std::max(optimum.bound, proved_bound_);
    progress_.bound = result_.bound = optimum.bound;
    if (const Solution* const solution = best()) {
      const Weight score = checked_score(*solution);
      result_.score = options_.force_weight.value_or(score);
      result_.rmse = rmse(problem_.data, solution->witness.trace, options_.factor);
      progress_.best = score;
      set_weight(space_.network(solution->terms).size());
    }
    end_phase("score");
    return goes_on(optimum);
  }

  bool least_size() {
    if (!by_size_) return true;
    progress_.phase = "least size";
    const Minimisation task{&Subtree::size, static_cast<Weight>(size_tolerance()), options_.force_size,
                            [&](Weight) { context_.report(progress_); }};
    incumbent_.forget_cost();
    const Optimum optimum = optimise(forest_, task, incumbent_, context_);
    const Weight least = incumbent_.cost();
    if (least < Incumbent::none) checked_score(*best());
    most_size_ = task.forced.value_or(least) + task.tolerance;
    smallest_ = options_.family != FamilyKind::all && least == static_cast<Weight>(*most_size_);
    end_phase("size");
    return goes_on(optimum);
  }

  void enumerate() {
    result_.optimal = true;
    progress_.phase = "networks";
    const bool whole = options_.count || options_.selection == Selection::sample;
    std::size_t wanted = whole ? 0 : options_.limit;
    if (options_.selection == Selection::diverse && wanted && options_.shard.count == 1) {
      unlike_ = find_unlike(forest_, options_, context_, progress_);
      if (unlike_.size() == wanted) {
        result_.networks = unlike_;
        result_.cut = true;
        return end_phase("enumerate");
      }
      wanted = std::max(wanted, std::min<std::size_t>(wanted, 500) * 20);
    }
    const BoxKind kind = options_.family == FamilyKind::all ? BoxKind::whole
                         : smallest_                        ? BoxKind::smallest
                                                            : BoxKind::minimal;
    Enumerator enumerator(*instance_, kind, most_size_, options_.shard, wanted, progress_, context_);
    const Enumerator::Result found =
        enumerator.run(std::move(forest_), best() ? best()->terms : std::vector<NodeTerm>());
    end_phase("enumerate");
    result_.complete = found.complete;
    list(found.networks);
  }

  // A list that is too long for the memory, or for a run that has been stopped, is cut at the usual length.
  std::size_t affordable_limit(const Zdd& networks) const {
    const std::size_t usual = IdentifyOptions().limit;
    const double count = networks.count(),
                 rows = options_.limit ? std::min(count, static_cast<double>(options_.limit)) : count;
    if (rows <= static_cast<double>(usual)) return options_.limit;
    const auto row_bytes =
        static_cast<double>(sizeof(TermId) * networks.first(space_, 1).row(0).size() + sizeof(std::size_t));
    return context_.cancelled() || rows * row_bytes > static_cast<double>(options_.max_memory)
               ? usual
               : options_.limit;
  }

  void list(const Zdd& networks) {
    if (options_.count || options_.selection == Selection::sample) {
      result_.census = networks.census(space_);
      result_.census->exact = result_.complete;
    }
    IdentifyOptions listing = options_;
    listing.limit = affordable_limit(networks);
    result_.networks = select_members(networks, unlike_, space_, listing);
    const double spare = networks.count() - static_cast<double>(listing.limit);
    result_.cut = listing.limit && (spare > 0 || (spare == 0 && !result_.complete));
    result_.complete = result_.complete && !result_.cut;
  }

  void count_work() {
    for (const auto& [name, field] : counter_names)
      result_.statistics.counters.emplace_back(name, context_.counters().*field);
    result_.statistics.counters.emplace_back("ticks", context_.budget.ticks());
  }

  const Problem& problem_;
  const IdentifyOptions& options_;
  std::chrono::steady_clock::time_point phase_start_ = std::chrono::steady_clock::now();
  const Space space_;
  Context context_;
  std::optional<Timeline> timeline_;
  std::unique_ptr<Instance> instance_;
  Forest forest_;
  Family unlike_{space_.size()};
  Incumbent incumbent_;
  std::optional<Heuristics> heuristics_;
  std::optional<std::size_t> most_size_;
  bool by_size_ = false, smallest_ = false, proved_least_ = false;
  Weight proved_bound_ = 0;
  Progress progress_;
  Identification result_;
};

Identification keep_true_positives(const Problem& problem, const IdentifyOptions& options) {
  IdentifyOptions permissive = options;
  permissive.semantics = Semantics::permissive;
  Identification result = Identifier(problem, permissive).run();
  const auto start = std::chrono::steady_clock::now();
  const Weight most = result.score.value_or(0) + options.weight_tolerance;
  FitOptions verdicts_only = options;
  verdicts_only.ceiling = most;
  const std::vector<Fit> fits = fit(problem, result.networks, verdicts_only);
  TruePositives tally{fits.size(), 0};
  std::vector<std::size_t> kept;
  for (std::size_t index = 0; index < fits.size(); ++index) {
    const Weight room = most - options.size_price * static_cast<Weight>(result.networks.network_size(index));
    const std::optional<Weight> weight = fits[index].weight;
    if (weight && *weight <= room) kept.push_back(index);
    tally.undecided += !weight && fits[index].bound <= room;
  }
  result.networks = result.networks.select(kept);
  result.true_positives = tally;
  if (tally.undecided) result.complete = false;
  if (tally.undecided && options.cancel && *options.cancel)
    result.cancelled = true;
  else
    result.undecided += tally.undecided;
  result.statistics.seconds.emplace_back(
      "check", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return result;
}

}  // namespace
}  // namespace search

Identification identify(const Problem& problem, const IdentifyOptions& options) {
  return options.true_positives ? search::keep_true_positives(problem, options)
                                : search::Identifier(problem, options).run();
}

}  // namespace boolfit
