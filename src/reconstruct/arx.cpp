#include "reconstruct/arx.hpp"

#include <fmt/core.h>

#include <cmath>

#include "boolfit/model/error.hpp"

namespace boolfit::reconstruct {
namespace {

/// Added to a relative level before taking its logarithm.
constexpr double log_offset = 0.02;
constexpr double novelty_exponent = 0.75;
constexpr double max_design_bytes = 2e9;

Eigen::Map<Vector> as_vector(std::vector<double>& values) { return {values.data(), std::ssize(values)}; }

/// Per step that shows the variable, up to a constant.
double autoregression_likelihood(const std::vector<double>& values, const std::vector<std::size_t>& ends) {
  Vector before(ends.size()), after(ends.size());
  for (Index i = 0; i < before.size(); ++i) {
    before[i] = values[ends[i] - 1];
    after[i] = values[ends[i]];
  }
  before.array() -= before.mean();
  after.array() -= after.mean();
  const double explained = std::pow(before.dot(after), 2) / (before.squaredNorm() + 1e-12);
  return -std::log(std::max(after.squaredNorm() - explained, 1e-12)) / 2;
}

}  // namespace

bool prepare_values(const TimeCourses& data, Samples& samples) {
  std::vector<std::vector<double>> logarithms;
  double advantage = 0;
  for (std::size_t variable = 0; variable < samples.values.size(); ++variable) {
    std::vector<double>& levels = samples.values[variable];
    levels = relative_levels(std::move(levels));
    std::vector<double>& logs = logarithms.emplace_back(levels);
    if (data.variables[variable].is_input) continue;
    for (double& value : logs) value = std::log(value + log_offset);
    std::vector<std::size_t> ends;
    for (const Step& step : samples.steps)
      if (samples.shows(variable, step)) ends.push_back(step.end);
    advantage += autoregression_likelihood(logs, ends) - autoregression_likelihood(levels, ends);
    for (const std::size_t end : ends) advantage -= logs[end] / ends.size();  // The Jacobian.
  }
  if (advantage > 0) samples.values = std::move(logarithms);
  for (std::vector<double>& values : samples.values) {
    as_vector(values).array() -= as_vector(values).mean();
    as_vector(values) *= std::sqrt(values.size() / (as_vector(values).squaredNorm() + 1e-30));
  }
  return advantage > 0;
}

std::vector<std::vector<Step>> cut_into_segments(const TimeCourses& data, const Samples& samples,
                                                 const LassoOptions& options) {
  std::vector<std::vector<Step>> segments(options.cuts.empty() ? options.segments : options.cuts.size() + 1);
  for (const Step& step : samples.steps) {
    const std::vector<double>& times = data.series[step.series].times;
    segments[options.cuts.empty()
                 ? step.number * segments.size() / (times.size() - 1)
                 : std::ranges::upper_bound(options.cuts, times[step.number]) - options.cuts.begin()]
        .push_back(step);
  }
  for (std::size_t k = 0; k < segments.size(); ++k)
    if (segments[k].size() < min_steps)
      throw InputError(fmt::format("segment {} has {} steps, and needs at least {}; change --segments", k + 1,
                                   segments[k].size(), min_steps));
  return segments;
}

ArxDesign::ArxDesign(const TimeCourses& data, const Samples& samples,
                     const std::vector<std::vector<Step>>& segments, int order, bool literal,
                     const std::atomic<bool>* cancel)
    : samples_(samples), segments_(segments), order_(order), literal_(literal) {
  const std::size_t variables = data.variables.size();
  Index rows = 0;
  for (std::size_t i = 0; i < variables + !literal + (data.perturbed_steps ? data.series.size() : 0); ++i) {
    gram_.blocks.push_back({rows, i < variables ? order : 1});
    rows += gram_.blocks.back().size;
  }
  if (8.0 * rows * (rows * segments.size() + samples.steps.size()) > max_design_bytes)
    throw InputError(
        fmt::format("order {} with {} variables and {} segments needs over {} GB; lower --order "
                    "or --segments",
                    order, variables, segments.size(), max_design_bytes / 1e9));
  gains_ = Matrix::Ones(rows, std::ssize(segments));
  for (Index k = 0; k < std::ssize(segments); ++k) {
    Matrix& regressors = regressors_.emplace_back(raw_regressors(data, segments[k]));
    if (!literal) whiten(regressors, k);
    Matrix& product = gram_.segments.emplace_back(Matrix::Zero(rows, rows));
    for (Index first = 0; first < rows; first += panel_width) {
      throw_if_cancelled(cancel);
      const Index width = std::min(panel_width, rows - first), below = rows - first - width;
      const auto panel = regressors.middleCols(first, width);
      product.block(first, first, width, width).selfadjointView<Eigen::Lower>().rankUpdate(panel.transpose());
      product.block(first + width, first, below, width).noalias() =
          regressors.rightCols(below).transpose() * panel;
    }
    product.triangularView<Eigen::StrictlyUpper>() = product.transpose();
  }
}

Matrix ArxDesign::raw_regressors(const TimeCourses& data, const std::vector<Step>& steps) const {
  Matrix regressors = Matrix::Zero(std::ssize(steps), gains_.rows());
  const Index constant = std::ssize(samples_.values) * order_;
  for (Index i = 0; i < regressors.rows(); ++i) {
    const Step& step = steps[i];
    for (Index column = 0; column < constant; ++column) {
      const std::size_t lag = std::min<std::size_t>(column % order_, step.number);
      regressors(i, column) = step.reach * samples_.values[column / order_][step.end - 1 - lag];
    }
    if (!literal_) regressors(i, constant) = step.reach;
    if (step.number < data.perturbed_steps) regressors(i, constant + !literal_ + step.series) = step.reach;
  }
  return regressors;
}

// Gram-Schmidt within each block, after the constant. A column that adds nothing becomes zero.
void ArxDesign::whiten(Matrix& regressors, Index segment) {
  const Index constant = gram_.blocks[samples_.values.size()].first;
  regressors.col(constant).normalize();
  auto gains = gains_.col(segment);
  for (const auto [first, size] : gram_.blocks) {
    for (Index j = first; j < first + size && first != constant; ++j) {
      auto column = regressors.col(j);
      const double full_length = column.norm();
      column -= regressors.col(constant).dot(column) * regressors.col(constant);
      for (Index earlier = first; earlier < j; ++earlier) {
        const double part = regressors.col(earlier).dot(column);
        column -= part * regressors.col(earlier);
        gains[j] -= part * gains[earlier];
      }
      const double scale = column.norm() > 1e-7 * full_length ? 1 / column.norm() : 0;
      column *= scale;
      gains[j] *= scale;
    }
  }
}

Penalty ArxDesign::unit_penalty(Node target) const {
  const Index sources = std::ssize(gram_.blocks), segments = gains_.cols();
  Penalty penalty{Vector::Zero(sources), Matrix::Zero(sources, segments)};
  for (Index source = 0; source < sources; ++source) {
    if (!literal_ && (source == target || source == std::ssize(samples_.values))) continue;
    const auto [first, size] = gram_.blocks[source];
    for (Index k = 0; k < segments; ++k) {
      const double shared =
          gram_.segments[k].block(first, target * order_, size, order_).squaredNorm() / size;
      const double weight = literal_ ? 1 : std::pow(std::max(1 - shared, 1e-4), novelty_exponent);
      penalty.inner(source, k) = weight * std::sqrt(size) / 2;
    }
    penalty.outer[source] = penalty.inner.row(source).norm();
  }
  return penalty;
}

Vector ArxDesign::response(Node target, Index segment) const {
  Vector y(segments_[segment].size());
  const std::vector<double>& values = samples_.values[target];
  for (Index i = 0; i < y.size(); ++i) {
    const Step& step = segments_[segment][i];
    y[i] = samples_.shows(target, step) ? values[step.end] + (step.reach - 1) * values[step.end - 1] : 0;
  }
  return y;
}

Regression ArxDesign::regression(Node target) const {
  Regression result{Matrix(gains_.rows(), gains_.cols()), 0, 0, {}};
  for (Index k = 0; k < gains_.cols(); ++k) {
    const Vector y = response(target, k);
    result.correlations.col(k).noalias() = regressors_[k].transpose() * y;
    result.total_square += y.squaredNorm();
    std::vector<Index> hidden;
    for (Index i = 0; i < y.size(); ++i)
      if (!samples_.shows(target, segments_[k][i])) hidden.push_back(i);
    result.observations += y.size() - hidden.size();
    if (hidden.empty()) continue;
    if (!result.own_gram) result.own_gram = gram_;
    const Matrix left_out = regressors_[k](hidden, Eigen::all);
    result.own_gram->segments[k].noalias() -= left_out.transpose() * left_out;
  }
  return result;
}

double ArxDesign::gain(const Matrix& w, Index source, Index segment) const {
  const auto [first, size] = gram_.blocks[source];
  return w.col(segment).segment(first, size).dot(gains_.col(segment).segment(first, size));
}

}  // namespace boolfit::reconstruct
