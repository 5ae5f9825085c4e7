#include "analysis/regression.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cassert>

#include "analysis/measurements.hpp"
#include "io/names.hpp"

namespace boolfit {
namespace {

/// The mean of the values around `time` and after time 0, weighted by their nearness as a ratio.
double around(const Regression::Series& series, double time) {
  constexpr std::ptrdiff_t reach = 8;
  const auto& values = series.values;
  const auto next = std::ranges::lower_bound(values, time, {}, &std::pair<double, double>::first);
  double sum = 0, weights = 0;
  for (const auto& [when, value] : std::span(next - std::min(reach, next - values.begin()),
                                             next + std::min(reach, values.end() - next))) {
    if (when <= 0 || time <= 0) continue;
    const double weight = std::min(when / time, time / when);
    sum += weight * value;
    weights += weight;
  }
  return weights > 0 ? sum / weights : series.at(time);
}

double later_mean(const Regression::Series& series) {
  const auto later =
      std::span(series.values).subspan(series.values.size() > 1 && series.values[0].first == 0);
  double sum = 0;
  for (const auto& [when, value] : later) sum += value;
  return sum / static_cast<double>(later.size());
}

}  // namespace

double Regression::Series::at(double time) const {
  const auto after = std::ranges::lower_bound(values, time, {}, &std::pair<double, double>::first);
  if (after == values.begin()) return after->second;
  const auto [then, value] = after[-1];
  return after == values.end() ? value
                               : std::lerp(value, after->second, (time - then) / (after->first - then));
}

std::vector<Regression::Series> Regression::series_of(const Dataset& data, Node readout) {
  std::vector<Series> all;
  for (const Experiment& experiment : data.experiments) {
    if (experiment.clamp(readout)) continue;
    Series series{&experiment, {}};
    for (std::size_t t = 0; t < experiment.points.size(); ++t)
      if (const auto value = measured(experiment.points[t], readout))
        series.values.emplace_back(elapsed(experiment, t), *value);
    if (!series.values.empty()) all.push_back(std::move(series));
  }
  return all;
}

Regression::Regression(std::vector<Series> series, const std::vector<Node>& stimuli)
    : series_(std::move(series)) {
  assert(!series_.empty());
  for (const Series& one : series_) level_ += later_mean(one) / static_cast<double>(series_.size());
  for (const Series& one : series_) treatments_.append_range(treatments_of({one.experiment, 1}, stimuli));
  sort_unique(treatments_);

  const auto count = std::ssize(treatments_);
  Eigen::MatrixXd applied(count, std::ssize(series_));
  for (Eigen::Index e = 0; e < applied.cols(); ++e)
    for (Eigen::Index i = 0; i < count; ++i)
      applied(i, e) = std::ranges::binary_search(series_[e].experiment->clamps, treatments_[i]);
  for (Eigen::Index i = 0; i < count; ++i) {
    centre_.push_back(applied.row(i).mean());
    applied.row(i).array() -= centre_.back();
  }
  const auto solved = [&](double penalty) {
    Eigen::MatrixXd normal = applied.lazyProduct(applied.transpose());
    normal.diagonal().array() += penalty;
    const Eigen::LLT<Eigen::MatrixXd> cholesky(normal);
    std::vector<double> hat;
    for (Eigen::Index e = 0; e < applied.cols(); ++e) {
      const Eigen::VectorXd column = cholesky.solve(Eigen::VectorXd(applied.col(e)));
      hat.insert(hat.end(), column.begin(), column.end());
    }
    return hat;
  };
  ridge_ = solved(1);
  loose_ = solved(0.1);
}

const Regression::Fitted& Regression::fitted_at(double time) {
  const auto [place, fresh] = fitted_.try_emplace(time);
  Fitted& fitted = place->second;
  if (!fresh) return fitted;
  fitted.effects.resize(treatments_.size());
  Guesses& constant = fitted.constant;
  const auto count = static_cast<double>(series_.size());
  for (std::size_t e = 0, at = 0; e < series_.size(); ++e) {
    const double value = series_[e].at(time), nearby = around(series_[e], time);
    constant.mean += value / count;
    for (Guesses& effect : fitted.effects) {
      effect.ridge += ridge_[at] * value;
      effect.smooth += ridge_[at] * nearby;
      effect.loose += loose_[at++] * value;
    }
  }
  constant.level = time > 0 ? level_ : constant.mean;
  for (const auto guess : {&Guesses::ridge, &Guesses::loose, &Guesses::smooth}) {
    constant.*guess = constant.mean;
    for (std::size_t i = 0; i < centre_.size(); ++i) constant.*guess -= centre_[i] * fitted.effects[i].*guess;
  }
  return fitted;
}

Regression::Guesses Regression::guess(const Experiment& condition, double time) {
  const Fitted& fitted = fitted_at(time);
  Guesses sum = fitted.constant;
  for (const Literal clamp : condition.clamps) {
    const auto treatment = std::ranges::lower_bound(treatments_, clamp);
    if (treatment == treatments_.end() || *treatment != clamp) continue;
    for (const auto guess : {&Guesses::ridge, &Guesses::loose, &Guesses::smooth})
      sum.*guess += fitted.effects[treatment - treatments_.begin()].*guess;
  }
  return sum;
}

}  // namespace boolfit
