#include "boolfit/search/identify.hpp"

#include <chrono>

#include "search/candidates.hpp"
#include "search/enumerator.hpp"
#include "search/selection.hpp"

namespace boolfit {
namespace search {
namespace {

// The terms that lead to a readout: the others change nothing that is measured.
Family observable_part(const Space& space, const std::vector<NodeTerm>& terms) {
  Network network{std::vector<Function>(space.size())}, kept = network;
  for (const NodeTerm term : terms) network.functions[term.node].push_back(space.term(term).term);
  std::vector<Node> pending;
  for (Node node = 0; node < space.size(); ++node)
    if (space.readout[node]) pending.push_back(node);
  for (std::size_t i = 0; i < pending.size(); ++i) {
    if (!kept.functions[pending[i]].empty()) continue;
    for (const Term& term : kept.functions[pending[i]] = network.functions[pending[i]])
      for (const Literal literal : term) pending.push_back(literal.node);
  }
  Family family(space.size());
  family.add(kept);
  return family;
}

class Identifier {
 public:
  Identifier(const Problem& problem, const IdentifyOptions& options)
      : problem_(problem),
        options_(options),
        space_(problem, options.max_clause_length, options.fully_controllable),
        crew_(options, options.progress) {
    result_.networks = Family(space_.size());
  }

  Identification run() {
    if (options_.candidates) {
      list(best_candidates(problem_, space_, options_, result_));
    } else {
      if (least_weight() && least_size()) enumerate();
      result_.undecided = crew_.counters().undecided;
    }
    const bool uncounted = result_.census && !result_.census->exact;
    result_.cancelled = crew_.cancelled() && (uncounted || (!result_.complete && !result_.cut));
    if (result_.cancelled && result_.networks.empty() && incumbent_ && !result_.optimal)
      result_.networks = observable_part(space_, *incumbent_);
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

  void plant(Timeline timeline) {
    forest_.clear();
    timeline_ = std::move(timeline);
    setting_.emplace(Setting{problem_, space_, *timeline_, options_, options_.semantics});
    setting_->observable = options_.family == FamilyKind::all || !has_boxes(*setting_);
    setting_->sized = options_.family == FamilyKind::mincard || options_.force_size;
    by_size_ = setting_->sized;
    setting_->size_price = options_.size_price;
    setting_->sized |= options_.size_price > 0;
    Subtree& subtree = *forest_.emplace_back(std::make_unique<Subtree>(*setting_));
    // With the weight given, larger networks have no bearing on the answer.
    if (options_.force_weight && options_.force_size)
      subtree.size_limit.cap(subtree, static_cast<Weight>(*options_.force_size + size_tolerance()));
  }

  bool drops_many_points(const Timeline& timeline) const {
    std::size_t points = 0;
    for (const Experiment& experiment : problem_.data.experiments) points += experiment.points.size();
    return 3 * timeline.points.size() < 2 * points;
  }

  // A search that ends with no network at all has proved all that there is to prove.
  bool goes_on(const Optimum& optimum) {
    if (optimum.finished && forest_.empty()) result_.optimal = result_.complete = true;
    proved_least_ = crew_.counters().undecided == 0;
    return !forest_.empty();
  }

  bool least_weight() {
    progress_.phase = "least weight";
    Goal goal{&Subtree::weight, options_.weight_tolerance, options_.force_weight,
              [&](Subtree& subtree, Weight weight) {
                if (options_.force_weight && weight > *options_.force_weight + options_.weight_tolerance)
                  return;
                if (progress_.best && *progress_.best <= weight) return;
                progress_.best = weight;
                result_.score = options_.force_weight.value_or(weight);
                result_.rmse =
                    rmse(problem_.data, witness(*setting_, subtree.scenario()).trace, options_.factor);
                incumbent_ = subtree.network();
                std::size_t size = 0;
                for (const NodeTerm term : *incumbent_) size += std::popcount(term.literals);
                set_weight(size);
              },
              [&](Weight bound) {
                progress_.bound = std::max(bound, proved_bound_);
                crew_.report(progress_);
              }};
    // Most data can be fitted perfectly, or at least wherever they rest, and those are much smaller problems.
    Optimum optimum;
    for (const Leniency leniency : {Leniency::none, Leniency::outside_long_runs, Leniency::all}) {
      if (leniency != Leniency::all && (problem_.constraints.rest != Rest::none || options_.size_price))
        continue;
      Timeline timeline(problem_, space_, options_.factor, leniency);
      const Weight room = timeline.firm_weight - 1 - options_.weight_tolerance;
      if (options_.force_weight.value_or(proved_bound_) > room) continue;
      if (leniency == Leniency::outside_long_runs && !drops_many_points(timeline)) continue;
      plant(std::move(timeline));
      goal.ceiling = room;
      optimum = optimise(forest_, goal, crew_);
      if (!forest_.empty() || !optimum.finished || options_.force_weight || leniency == Leniency::all) break;
      proved_bound_ = room + 1;
    }
    optimum.bound = std::max(optimum.bound, proved_bound_);
    progress_.bound = result_.bound = optimum.bound;
    end_phase("weight");
    return goes_on(optimum);
  }

  bool least_size() {
    if (!by_size_) return true;
    progress_.phase = "least size";
    const Goal goal{&Subtree::size, static_cast<Weight>(size_tolerance()), options_.force_size,
                    [&](Subtree& subtree, Weight) { incumbent_ = subtree.network(); },
                    [&](Weight) { crew_.report(progress_); }};
    const Optimum optimum = optimise(forest_, goal, crew_);
    most_size_ = goal.forced.value_or(optimum.best.value_or(0)) + goal.tolerance;
    smallest_ = options_.family != FamilyKind::all && optimum.best == *most_size_;
    end_phase("size");
    return goes_on(optimum);
  }

  void enumerate() {
    result_.optimal = true;
    progress_.phase = "networks";
    const bool whole = options_.count || options_.selection == Selection::sample;
    std::size_t wanted = whole ? 0 : options_.limit;
    if (options_.selection == Selection::diverse && wanted && options_.shard.count == 1) {
      unlike_ = find_unlike(forest_, options_, crew_, progress_);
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
    Enumerator enumerator(space_, kind, most_size_, options_.shard, wanted, progress_, crew_);
    const Enumerator::Result found =
        enumerator.run(std::move(forest_), incumbent_.value_or(std::vector<NodeTerm>{}));
    boxes_ = enumerator.box_count();
    end_phase("enumerate");
    result_.complete = found.complete;
    list(found.networks);
  }

  void list(const Diagram& networks) {
    if (options_.count || options_.selection == Selection::sample) {
      result_.census = networks.census(space_);
      result_.census->exact = result_.complete;
    }
    result_.networks = select_members(networks, unlike_, space_, options_);
    const double spare = networks.count() - static_cast<double>(options_.limit);
    result_.cut = options_.limit && (spare > 0 || (spare == 0 && !result_.complete));
    result_.complete = result_.complete && !result_.cut;
  }

  void count_work() {
    const Counters work = crew_.counters();
    result_.statistics.counters = {{"nodes", work.decisions},
                                   {"propagations", work.propagations},
                                   {"goals_unfolded", work.goals},
                                   {"prunes", work.conflicts},
                                   {"prunes_by_circular_support", work.loops},
                                   {"prunes_by_order_of_events", work.cycles},
                                   {"bound_raises", work.cores},
                                   {"solutions", work.solutions},
                                   {"boxes", boxes_},
                                   {"reachability_checks", work.reachability_checks},
                                   {"states", work.states}};
  }

  const Problem& problem_;
  const IdentifyOptions& options_;
  std::chrono::steady_clock::time_point phase_start_ = std::chrono::steady_clock::now();
  const Space space_;
  Crew crew_;
  std::optional<Timeline> timeline_;
  std::optional<Setting> setting_;
  Forest forest_;
  Family unlike_{space_.size()};
  std::optional<std::vector<NodeTerm>> incumbent_;
  std::optional<std::size_t> most_size_;
  bool by_size_ = false, smallest_ = false, proved_least_ = false;
  Weight proved_bound_ = 0;
  std::size_t boxes_ = 0;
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
    if (fits[index].weight && *fits[index].weight <= room) kept.push_back(index);
    tally.undecided += !fits[index].weight && fits[index].bound <= room;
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
