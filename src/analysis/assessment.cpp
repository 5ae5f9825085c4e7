#include "boolfit/analysis/assessment.hpp"

#include <mutex>

#include "analysis/regression.hpp"
#include "analysis/sampler.hpp"
#include "parallel/task_pool.hpp"

namespace boolfit {
namespace {

/// Of a default search. The kinetic fit mends what it leaves.
constexpr double fold_effort = 0.0067;

/// For each of the many shuffles and resamples. Small problems need less.
double repeated_effort(const Pkn& pkn) {
  constexpr double per_edge = 4e-5;
  return std::clamp(per_edge * static_cast<double>(pkn.edge_count()), fold_effort / 4, fold_effort);
}

/// One fit. It has one thread and a seed of its own, so it repeats wherever it runs.
class Refit {
 public:
  Refit(const Problem& problem, Dataset data, IdentifyOptions options, double effort, std::uint64_t seed)
      : problem_{problem.pkn, std::move(data), problem.constraints}, options_(std::move(options)) {
    options_.threads = 1;
    options_.seed = seed;
    options_.shard = {};
    options_.limit = 1;
    options_.effort = effort;
    found_ = identify(problem_, options_);
    throw_if_cancelled(options_);
    if (!found_.score || found_.networks.empty())
      throw InputError("no network was found that meets the constraints");
  }

  Weight score() const { return found_.score.value_or(0); }

  Score score_on(const Dataset& left_out) const {
    if (!has_later_measurement(problem_.data)) return {};
    const Prediction prediction = forecast(problem_, ensemble(), left_out, {options_});
    return boolfit::score(problem_.data, left_out, prediction.values, nullptr, options_.factor);
  }

  std::vector<TargetTerm> needed_edges() const {
    const Ensemble start = ensemble();
    const kinetics::Observations observations(problem_.data, problem_.pkn.size(),
                                              kinetics::Clock(problem_.data), starts_at_rest(start.rest));
    kinetics::Sampler sampler(problem_, observations, start.networks.network(0), start.starts[0],
                              options_.seed, options_.cancel);
    // Only the walk's last network is wanted, and not the draws that its second half would give.
    sampler.walk(0.5);
    return sampler.needed_edges();
  }

 private:
  Ensemble ensemble() const {
    // Only the resting state is wanted, and the quickest semantics gives one.
    FitOptions permissive = options_;
    permissive.semantics = Semantics::permissive;
    return make_ensemble(problem_, found_.networks, 1, permissive);
  }

  Problem problem_;
  IdentifyOptions options_;
  Identification found_;
};

/// The experiments that a draw with replacement picks. One that is picked twice counts once, since the
/// kinetic fit would take the copy for new evidence.
Dataset resampled(const Dataset& data, Random& random) {
  std::vector<bool> picked(data.experiments.size());
  for (std::size_t draw = 0; draw < picked.size(); ++draw) picked[random.below(picked.size())] = true;
  Dataset sample{data.stimuli, data.inhibitors, data.readouts, {}};
  for (std::size_t e = 0; e < picked.size(); ++e)
    if (picked[e]) sample.experiments.push_back(data.experiments[e]);
  return sample;
}

}  // namespace

Dataset shuffle_series(const Dataset& data, Random& random) {
  // By experiment and time since its start. A series takes its times along.
  std::vector<std::map<double, std::vector<Measurement>>> dealt(data.experiments.size(), {{0.0, {}}});
  for (const Node readout : data.readouts) {
    const std::vector<Regression::Series> owners = Regression::series_of(data, readout);
    std::vector<Regression::Series> series = owners;
    random.shuffle(series);
    for (std::size_t i = 0; i < series.size(); ++i)
      for (const auto& [time, value] : series[i].values)
        dealt[owners[i].experiment - data.experiments.data()][time].push_back({readout, value});
  }
  Dataset copy = data;
  for (std::size_t e = 0; e < dealt.size(); ++e) {
    std::vector<TimePoint>& points = copy.experiments[e].points;
    if (points.empty()) continue;
    const double start = points.front().time;
    points.clear();
    for (auto& [time, measurements] : dealt[e]) points.push_back({start + time, std::move(measurements)});
  }
  return copy;
}

void Assessment::add(const Assessment& part) {
  score = part.score;
  shuffled.append_range(part.shuffled);
  std::ranges::sort(shuffled);
  cross_validation.add(part.cross_validation);
  resamples += part.resamples;
  for (const auto& [edge, uses] : part.edges) edges[edge] += uses;
}

std::optional<double> Assessment::p_value() const {
  if (shuffled.empty()) return std::nullopt;
  const auto as_good = std::ranges::count_if(shuffled, [&](Weight other) { return other <= score; });
  return static_cast<double>(as_good + 1) / static_cast<double>(shuffled.size() + 1);
}

Assessment assess(const Problem& problem, const AssessOptions& options) {
  if (!has_later_measurement(problem.data))
    throw InputError("the data have no measurement after time 0 to assess");
  Random random(options.search.seed);
  const std::vector<Fold> folds = make_folds(problem.data, options.folds, random);
  const std::uint64_t seed = random.bits();

  // The longest tasks come first, so that the threads end together.
  const Shard shard = options.search.shard;
  std::vector<std::size_t> tasks;
  for (std::size_t task = shard.index; task < folds.size() + options.resamples + options.shuffles;
       task += shard.count)
    tasks.push_back(task);
  std::vector<Assessment> parts(tasks.size());
  const double effort = repeated_effort(problem.pkn);
  const auto perform = [&](std::size_t task, Assessment& part) {
    Random own(seed + task);
    const auto refit = [&](Dataset data) {
      return Refit(problem, std::move(data), options.search, task < folds.size() ? fold_effort : effort,
                   seed + task);
    };
    if (task < folds.size()) {
      part.cross_validation = refit(folds[task].kept).score_on(folds[task].left_out);
    } else if (task < folds.size() + options.resamples) {
      part.resamples = 1;
      for (const TargetTerm& edge : refit(resampled(problem.data, own)).needed_edges()) part.edges[edge] = 1;
    } else {
      part.shuffled = {refit(shuffle_series(problem.data, own)).score()};
    }
  };

  const Weight score = Refit(problem, problem.data, options.search, effort, seed - 1).score();
  std::mutex reporting;
  std::size_t done = 0;
  parallel::TaskPool(options.search.threads).for_each(tasks.size(), [&](std::size_t i) {
    perform(tasks[i], parts[i]);
    const std::scoped_lock lock(reporting);
    if (options.progress) options.progress(++done, tasks.size());
  });

  Assessment whole;
  for (Node target = 0; target < problem.pkn.size(); ++target)
    for (const Literal regulator : problem.pkn.regulators(target)) whole.edges[{target, {regulator}}] = 0;
  for (const Assessment& part : parts) whole.add(part);
  whole.score = score;
  return whole;
}

}  // namespace boolfit
