#include "reconstruct/course_fit.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "reconstruct/kernels.hpp"

namespace boolfit::reconstruct {
namespace {

/// Between the errors of successive samples. A model's faults last, unlike noise.
constexpr float error_correlation = 0.35F;
/// No model is right, and sources are measured with noise too, so a sample counts for less than one.
constexpr float sample_worth = 0.3F;
/// The variance of the noise over that of a coefficient.
constexpr float form_ridge = 0.025F;
/// In log evidence. Most edges between measured levels activate.
constexpr float inhibition_cost = 0.5F;

}  // namespace

CourseFit::CourseFit(const Screen& screen, Node target, const Courses& measured,
                     std::span<const Influence* const> influences, std::size_t pace) {
  list_rows(screen, target);
  constant_ = Eigen::VectorXf::Zero(round_up(rows_.size(), lanes));
  constant_ = whitened(Eigen::VectorXf::Ones(measured.size()));
  for (const Influence* influence : influences)
    firsts_.push_back(firsts_.back() + influence->forms[pace].cols());
  const int count = firsts_.back();
  columns_.setZero(constant_.size(), round_up(count, row_batch));
  inhibition_costs_.resize(count);
  overlaps_.resize(count);
  for (int i = 0; const Influence* influence : influences) {
    for (const auto& form : influence->forms[pace].colwise()) {
      columns_.col(i) = whitened(form);
      inhibition_costs_[i++] = influence->kind == Influence::level ? inhibition_cost : 0;
    }
  }
  correlations_ =
      products_with(whitened((measured.reshaped().array() - measured.mean()).cast<float>()).data());
}

/// Errors follow a first-order autoregression within each course. Series with the same treatments are views
/// of one course, and share its weight.
void CourseFit::list_rows(const Screen& screen, Node target) {
  const Eigen::Index times = std::ssize(screen.times);
  for (Eigen::Index condition = 0; condition < screen.conditions(); ++condition) {
    const auto share = static_cast<float>(1 / screen.same_treatments.col(condition).sum());
    Eigen::Index before = -1;
    for (Eigen::Index sample = condition * times; sample < (condition + 1) * times; ++sample) {
      if (!screen.known[target][sample]) continue;
      const float carried = before < 0 ? 0 : std::pow(error_correlation, static_cast<float>(sample - before));
      const float weight = std::sqrt(share / (1 - carried * carried));
      rows_.push_back({sample, before < 0 ? sample : before, weight, -carried * weight});
      observations_ += sample_worth * share;
      before = sample;
    }
  }
}

Eigen::VectorXf CourseFit::whitened(const Eigen::VectorXf& courses) const {
  Eigen::VectorXf column = Eigen::VectorXf::Zero(constant_.size());
  for (const auto& [i, row] : std::views::enumerate(rows_))
    column[i] = row.weight * courses[row.sample] + row.weight_before * courses[row.before];
  const float whole = column.squaredNorm();
  const float left = orthogonalise(column.data(), constant_.data(), 1, column.size(), column.size());
  // What is left of a constant is rounding error.
  return column * (left > 1e-9F * whole ? 1 / std::sqrt(left) : 0);
}

Eigen::ArrayXf CourseFit::products_with(const float* column) const {
  Eigen::ArrayXf products(columns_.cols());
  project(products.data(), column, columns_.data(), columns_.cols(), columns_.rows(), columns_.rows());
  return products.head(firsts_.back());
}

const Eigen::ArrayXf& CourseFit::overlaps(int form) {
  if (!overlaps_[form].size()) overlaps_[form] = products_with(&columns_(0, form));
  return overlaps_[form];
}

void CourseFit::weigh(std::span<const int> model, std::size_t first, std::span<Gain> gains) {
  // A Cholesky factorisation of the model's forms, carried through the candidates, which follow them.
  const Eigen::Index held = std::ssize(model), begin = firsts_[first],
                     count = firsts_[first + gains.size()] - begin;
  const auto gather = [&](const Eigen::ArrayXf& by_form, auto&& into) {
    for (Eigen::Index i = 0; i < held; ++i) into[i] = by_form[model[i]];
    into.tail(count) = by_form.segment(begin, count);
  };
  Eigen::ArrayXXf parts(held + count, held);
  Eigen::ArrayXf novel = Eigen::ArrayXf::Constant(held + count, 1 + form_ridge), along(held + count);
  gather(correlations_, along);
  float misfit = 1, volume = 1;
  for (Eigen::Index i = 0; i < held; ++i) {
    gather(overlaps(model[i]), parts.col(i));
    for (Eigen::Index k = 0; k < i; ++k) parts.col(i) -= parts(i, k) * parts.col(k);
    const float length = std::sqrt(novel[i]), explained = along[i] / length;
    volume *= novel[i] / form_ridge;
    parts.col(i) /= length;
    novel = (novel - parts.col(i).square()).max(form_ridge);
    along -= explained * parts.col(i);
    misfit -= explained * explained;
  }
  const Eigen::ArrayXf coefficients = (along / novel).tail(count);
  const Eigen::ArrayXf evidence =
      -0.5F * ((novel.tail(count) * (volume / form_ridge)).log() +
               observations_ * (misfit - along.tail(count) * coefficients).max(1e-6F).log());
  const Eigen::ArrayXf odds =
      evidence - (coefficients < 0).cast<float>() * inhibition_costs_.segment(begin, count);
  for (const auto& [i, gain] : std::views::enumerate(gains)) {
    const Eigen::Index start = firsts_[first + i] - begin;
    const auto own = odds.segment(start, firsts_[first + i + 1] - firsts_[first + i]);
    Eigen::Index best = 0;
    const float most = own.maxCoeff(&best);
    best += start;
    // The floor keeps the arithmetic clear of slow subnormal numbers.
    const float mean = (own - most).max(-50.0F).exp().mean();
    gain = {static_cast<int>(begin + best), evidence[best], most - evidence[best] + std::log(mean),
            coefficients[best]};
  }
}

}  // namespace boolfit::reconstruct
