#include "reconstruct/course_forms.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

namespace boolfit::reconstruct {
namespace {

/// In median steps. None is 0, since an effect would then explain its cause as well as the reverse.
constexpr std::array lags{0.15, 0.4, 1.0, 3.0};
/// A pulse fades this many times as slowly as it rises.
constexpr double fading = 3;
/// Against those of a measured level. A treatment is known without noise, and was chosen to have an effect.
constexpr double treatment_odds = 6;
/// This share of a variable's signal is taken to lie at or below its background.
constexpr double background_quantile = 0.05;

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

std::vector<Courses> treatment_courses(const Courses& dose, const Kinetics& kinetics) {
  const Eigen::RowVectorXd untreated = Eigen::RowVectorXd::Zero(dose.cols());
  std::vector<Courses> all{dose};  // Given long before the first sample.
  for (const double lag : lags) {
    const Courses step = kinetics.follow(dose, untreated, lag);
    all.push_back(step);
    all.emplace_back(step - kinetics.follow(dose, untreated, fading * lag));
  }
  return all;
}

std::vector<Courses> level_courses(const Courses& signal, const Courses& blocked, const Kinetics& kinetics) {
  const double background = quantile({signal.data(), signal.data() + signal.size()}, background_quantile);
  const double range = std::max(signal.maxCoeff() - background, 1e-12);
  const Eigen::ArrayXXd x = ((signal.array() - background) / range).max(0) * (1 - blocked.array());
  std::vector<Courses> all;
  for (const Courses& drive : std::array<Courses, 4>{x, x / (x + 0.25), x * x, x * x / (x * x + 0.1)})
    for (const double lag : lags) all.push_back(kinetics.follow(drive, drive.row(0), lag));
  return all;
}

void add_forms(std::vector<Form>& forms, Node source, const std::vector<Courses>& all, double share,
               bool is_measured) {
  for (const Courses& courses : all)
    forms.push_back(
        {source, static_cast<float>(share / all.size()), is_measured, courses.reshaped().cast<float>()});
}

}  // namespace

std::vector<Form> forms_of(Node source, const Screen& screen, const Smoothed& smoothed) {
  const Kinetics kinetics(screen.times);
  const Courses dose = screen.doses.col(source).transpose().replicate(std::ssize(screen.times), 1);
  std::vector<Form> forms;
  if (screen.is_treatment[source]) {
    add_forms(forms, source, treatment_courses(dose, kinetics), treatment_odds, false);
  } else {
    add_forms(forms, source, level_courses(smoothed.signal, dose, kinetics), 1, true);
    if (!dose.isZero()) add_forms(forms, source, treatment_courses(-dose, kinetics), treatment_odds, false);
  }
  assert(forms.size() <= max_forms);
  return forms;
}

std::vector<Form> own_forms(Node target, const Screen& screen, const Smoothed& smoothed) {
  const Kinetics kinetics(screen.times);
  const Courses nothing = Courses::Zero(smoothed.signal.rows(), smoothed.signal.cols());
  const Eigen::RowVectorXd start = smoothed.signal.row(0);
  std::vector<Courses> all;
  for (const double lag : lags) {
    all.push_back(kinetics.follow(nothing, Eigen::RowVectorXd::Ones(start.size()), lag));
    all.push_back(kinetics.follow(nothing, start.array() - start.mean(), lag));
  }
  std::vector<Form> forms;
  add_forms(forms, target, all, treatment_odds, false);
  return forms;
}

}  // namespace boolfit::reconstruct
