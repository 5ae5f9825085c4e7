#include "reconstruct/course_forms.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

namespace boolfit::reconstruct {
namespace {

/// Of a variable's activity, what its inhibitor takes away.
constexpr double blocked_share = 0.9;
/// A pulse fades this many times as slowly as it rises.
constexpr double fading = 3;
/// This share of a variable's signal is taken to lie at or below its background.
constexpr double background_quantile = 0.15;

double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::ranges::nth_element(values, place);
  return *place;
}

class Kinetics {
 public:
  explicit Kinetics(const std::vector<double>& times) {
    for (std::size_t i = 1; i < times.size(); ++i) steps_.push_back(times[i] - times[i - 1]);
    const double median = quantile(steps_, 0.5);
    for (double& step : steps_) step /= median;
  }

  /// What follows `drive` with a lag, from `start`. The drive is straight between samples.
  Courses follow(const Courses& drive, const Eigen::RowVectorXd& start, double lag) const {
    Courses level = drive;
    level.row(0) = start;
    for (Eigen::Index i = 1; i < drive.rows(); ++i) {
      const double length = steps_[i - 1] / lag, kept = std::exp(-length),
                   mean = -std::expm1(-length) / length;
      level.row(i) = kept * level.row(i - 1) + (mean - kept) * drive.row(i - 1) + (1 - mean) * drive.row(i);
    }
    return level;
  }

 private:
  std::vector<double> steps_;
};

using Shapes = std::vector<Courses>;

/// `always` are the shapes that have no lag; `shapes_at` gives those of one lag.
Influence influence(Node source, Influence::Kind kind, const Shapes& always,
                    const std::function<Shapes(double)>& shapes_at) {
  Influence made{source, kind, {}};
  for (const auto& [pace, forms] : std::views::zip(paces, made.forms)) {
    Shapes all = always;
    for (const double lag : pace) all.append_range(shapes_at(lag));
    forms.resize(all.front().size(), std::ssize(all));
    for (Eigen::Index i = 0; i < forms.cols(); ++i) forms.col(i) = all[i].reshaped().cast<float>();
  }
  return made;
}

/// It was given long before the first sample, or acts from there as a step or a pulse.
Influence treatment(Node source, Influence::Kind kind, const Courses& dose, const Kinetics& kinetics) {
  const Eigen::RowVectorXd untreated = Eigen::RowVectorXd::Zero(dose.cols());
  return influence(source, kind, {dose}, [&](double lag) {
    const Courses step = kinetics.follow(dose, untreated, lag);
    return Shapes{step, step - kinetics.follow(dose, untreated, fading * lag)};
  });
}

Influence level(Node source, const Courses& signal, const Courses& blocked, const Kinetics& kinetics) {
  const double background = quantile({signal.data(), signal.data() + signal.size()}, background_quantile);
  const double range = std::max(signal.maxCoeff() - background, 1e-12);
  const Eigen::ArrayXXd x =
      ((signal.array() - background) / range).max(0) * (1 - blocked_share * blocked.array());
  const Eigen::ArrayXXd x2 = x.square(), x4 = x2.square();
  const Shapes drives{x, x / (x + 0.25), x2, x2 / (x2 + 0.1), x4 / (x4 + 0.06)};
  return influence(source, Influence::level, {}, [&](double lag) {
    Shapes lagged;
    for (const Courses& drive : drives) lagged.push_back(kinetics.follow(drive, drive.row(0), lag));
    return lagged;
  });
}

}  // namespace

std::vector<Influence> influences_of(Node source, const Screen& screen, const Smoothed& smoothed) {
  const Kinetics kinetics(screen.times);
  const Courses dose = screen.doses.col(source).transpose().replicate(std::ssize(screen.times), 1);
  if (screen.is_treatment[source]) return {treatment(source, Influence::treatment, dose, kinetics)};
  std::vector all{level(source, smoothed.signal, dose, kinetics)};
  if (!dose.isZero()) all.push_back(treatment(source, Influence::inhibition, -dose, kinetics));
  return all;
}

Influence drift_of(Node target, const Screen& screen, const Smoothed& smoothed) {
  const Kinetics kinetics(screen.times);
  const Courses nothing = Courses::Zero(smoothed.signal.rows(), smoothed.signal.cols());
  const Eigen::RowVectorXd start = smoothed.signal.row(0);
  return influence(target, Influence::drift, {}, [&](double lag) {
    return Shapes{kinetics.follow(nothing, Eigen::RowVectorXd::Ones(start.size()), lag),
                  kinetics.follow(nothing, start.array() - start.mean(), lag)};
  });
}

}  // namespace boolfit::reconstruct
