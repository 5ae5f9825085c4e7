#include "boolfit/analysis/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <set>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"
#include "io/names.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit {
namespace {

// So many of the local search's best edges get an exact search, which may prove their gains.
constexpr std::size_t searched_edges = 8;
// Of the effort for the PKN as it is.
constexpr double effort_per_edge = 0.2;

/// Those that the PKN lacks, into the nodes that can be regulated.
std::vector<Edge> absent_edges(const Problem& problem, const SuggestOptions& options) {
  const Pkn& pkn = problem.pkn;
  std::vector<bool> open = upstream_of(pkn, problem.data.readouts);
  for (const Node node : problem.data.stimuli) open[node] = false;
  for (const Node node : problem.constraints.control_nodes) open[node] = false;
  for (const PartialFunction& known : problem.constraints.partial_functions)
    open[known.node] = !known.stems.empty();
  std::vector<Edge> edges;
  const auto consider = [&](Edge edge) {
    if (open[edge.target] && !is_edge(pkn, edge.regulator, edge.target)) edges.push_back(edge);
    if (edges.size() > max_tried_edges)
      throw InputError(
          fmt::format("there are more than {} edges to try; name fewer with --pool", max_tried_edges));
  };
  if (options.pool) std::ranges::for_each(*options.pool, consider);
  for (Node target = 0; target < pkn.size() && !options.pool; ++target)
    for (Node source = 0; source < pkn.size(); ++source)
      if (source != target) consider({{source, true}, target}), consider({{source, false}, target});
  return edges;
}

class Suggester {
 public:
  Suggester(const Problem& problem, const SuggestOptions& options)
      : problem_(problem), options_(options), alone_(options), pool_(options.threads) {
    alone_.threads = 1;
    alone_.progress = {};
    alone_.effort *= effort_per_edge;
  }

  Suggestions run() && {
    const std::vector<Edge> edges = absent_edges(problem_, options_);
    auto [base, optimal] = fit_best(problem_, options_, true);
    if (!base) throw InputError("no network was found that meets the constraints");
    found_ = {std::move(*base), optimal, edges.size()};
    screen(edges);
    // An edge may only have led round a local optimum. Starting from its network without it shows that.
    if (!optimal && suits_local_search(problem_, options_) && !leaders().empty()) {
      std::vector<Draft> starts;
      for (const Suggestion* leader : leaders()) starts.push_back(leader->fitted.draft);
      const Weight before = found_.base.score;
      mends_base({}, polish(problem_, starts, options_));
      rank();
      if (before - found_.base.score >= options_.evidence && !leaders().empty()) screen(edges);
    }
    if (optimal) search_leaders();
    rank();
    std::erase_if(found_.edges, [](const Suggestion& suggestion) { return suggestion.rank == unranked; });
    return std::move(found_);
  }

 private:
  static constexpr std::size_t unranked = SIZE_MAX;

  void report(const char* phase, std::size_t done, std::size_t total) const {
    if (options_.report) options_.report(phase, done, total);
  }

  void for_each(const char* phase, std::size_t count, const std::function<void(std::size_t)>& job) {
    std::mutex mutex;
    std::size_t done = 0;
    pool_.for_each(count, [&](std::size_t i) {
      job(i);
      const std::lock_guard lock(mutex);
      report(phase, ++done, count);
    });
  }

  Problem widened(std::optional<Edge> edge) const {
    Problem problem = problem_;
    if (edge) problem.pkn.add_edge(edge->regulator, edge->target);
    return problem;
  }

  /// A network that does without its edge shows that the first search missed the best.
  bool mends_base(std::optional<Edge> edge, const Fitted& fitted) {
    if (edge && std::ranges::contains(fitted.draft.network.functions[edge->target] | std::views::join,
                                      edge->regulator))
      return false;
    if (fitted.score < found_.base.score) found_.base = fitted;
    return true;
  }

  void screen(std::vector<Edge> edges) {
    found_.edges.clear();
    // An edge can only mend what lies downstream of it.
    std::vector<Node> contradicted;
    contradicted.reserve(found_.base.misfits.size());
    for (const Misfit& misfit : found_.base.misfits) contradicted.push_back(misfit.suspect.measurement.node);
    const std::vector<bool> upstream = upstream_of(problem_.pkn, contradicted);
    std::erase_if(edges, [&](Edge edge) { return !upstream[edge.target]; });
    if (found_.base.weight < options_.evidence) return;
    adopt(try_edges(problem_, found_.base, edges, options_,
                    [&](std::size_t done, std::size_t total) { report("trying edges", done, total); }));
    rank();
  }

  void adopt(std::vector<EdgeTrial> trials) {
    std::vector<std::optional<Fitted>> fits;
    fits.reserve(trials.size());
    for (EdgeTrial& trial : trials) fits.emplace_back(std::move(trial.fitted));
    if (!suits_local_search(problem_, options_)) {
      fits.resize(std::min(fits.size(), 4 * searched_edges));
      for_each("weighing the best edges", fits.size(),
               [&](std::size_t i) { fits[i] = fit_best(widened(trials[i].edge), alone_, false).first; });
    }
    for (std::size_t i = 0; i < fits.size(); ++i)
      if (auto& fitted = fits[i]; fitted && !mends_base(trials[i].edge, *fitted))
        found_.edges.push_back({trials[i].edge.value_or(Edge()), std::move(*fitted)});
  }

  /// The first edge of each rank comes before the second of any.
  std::vector<Suggestion*> leaders() {
    std::vector<std::pair<std::size_t, Suggestion*>> queue;
    std::map<std::size_t, std::size_t> seen;
    for (Suggestion& suggestion : found_.edges)
      if (suggestion.rank != unranked)
        queue.emplace_back(suggestion.rank + 2 * seen[suggestion.rank]++, &suggestion);
    std::ranges::stable_sort(queue, {}, [](const auto& entry) { return entry.first; });
    return queue | std::views::take(searched_edges) | std::views::values | std::ranges::to<std::vector>();
  }

  void search_leaders() {
    const std::vector<Suggestion*> queue = leaders();
    std::vector<std::pair<std::optional<Fitted>, bool>> best(queue.size());
    for_each("searching with the best edges", best.size(),
             [&](std::size_t i) { best[i] = fit_best(widened(queue[i]->edge), alone_, false); });
    for (std::size_t i = 0; i < best.size(); ++i) {
      auto& [fitted, optimal] = best[i];
      Suggestion& suggestion = *queue[i];
      if (!fitted || mends_base(suggestion.edge, *fitted)) continue;
      suggestion.proved = optimal;
      if (fitted->score < suggestion.fitted.score) suggestion.fitted = std::move(*fitted);
    }
  }

  void rank() {
    std::ranges::sort(found_.edges, {},
                      [](const Suggestion& one) { return std::pair(one.fitted.score, one.edge); });
    std::map<std::set<std::pair<std::size_t, Node>>, std::size_t> ranks;
    for (Suggestion& suggestion : found_.edges) {
      suggestion.gain = found_.base.score - suggestion.fitted.score;
      suggestion.explains = explained(found_.base, suggestion.fitted, options_.factor);
      std::set<std::pair<std::size_t, Node>> courses;
      for (const Suspect& suspect : suggestion.explains)
        courses.emplace(suspect.experiment, suspect.measurement.node);
      const bool worthwhile = 2 * suggestion.gain >= options_.evidence &&
                              found_.base.weight - suggestion.fitted.weight >= options_.evidence;
      suggestion.rank = worthwhile ? ranks.try_emplace(courses, ranks.size() + 1).first->second : unranked;
    }
    std::ranges::stable_sort(found_.edges, {}, &Suggestion::rank);
  }

  const Problem& problem_;
  const SuggestOptions& options_;
  IdentifyOptions alone_;  // For the work on one edge.
  parallel::TaskPool pool_;
  Suggestions found_;
};

}  // namespace

Suggestions suggest_edges(const Problem& problem, const SuggestOptions& options) {
  return Suggester(problem, options).run();
}

}  // namespace boolfit
