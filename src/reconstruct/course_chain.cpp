#include "reconstruct/course_chain.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "boolfit/model/error.hpp"
#include "reconstruct/kernels.hpp"

namespace boolfit::reconstruct {
namespace {

/// The most forms in a model.
constexpr std::size_t model_places = 4;
constexpr std::size_t warm_up_sweeps = 2, counted_sweeps = 8;
/// Between the errors of successive samples. A model's faults last, unlike noise.
constexpr float error_correlation = 0.35F;
/// No model is right, and sources are measured with noise too, so a sample counts for less than one.
constexpr float sample_worth = 0.3F;
/// The variance of the noise over that of a coefficient.
constexpr float form_ridge = 0.015F;
/// In log evidence. Most edges between measured levels activate.
constexpr float inhibition_cost = 0.5F;
/// What a source explains alone counts for this much, if it is too weak to be sampled.
constexpr float unsampled_share = 0.1F;

}  // namespace

CourseChain::CourseChain(const Screen& screen, Node target, const Courses& measured,
                         const FormsBySource& forms, const Eigen::ArrayXf& odds)
    : shares_(Eigen::ArrayXf::Zero(odds.size())), effects_(shares_) {
  list_rows(screen, target);
  constant_ = Eigen::VectorXf::Zero(round_up(rows_.size(), lanes));
  constant_ = whitened(Eigen::VectorXf::Ones(measured.size()));
  response_ = whitened((measured.reshaped().array() - measured.mean()).cast<float>());
  std::vector<Node> sampled(forms.size());
  std::ranges::iota(sampled, 0);
  take_forms(sampled, forms, odds);
  if (sampled.size() <= max_sources) return;
  weigh_forms({});
  record({});
  std::ranges::stable_sort(sampled, std::greater(), [&](Node source) { return shares_[source]; });
  sampled.resize(max_sources);
  shares_ *= unsampled_share;
  for (const Node source : sampled) shares_[source] = effects_[source] = 0;
  take_forms(sampled, forms, odds);
}

/// Errors follow a first-order autoregression within each course. Series with the same treatments are views
/// of one course, and share its weight.
void CourseChain::list_rows(const Screen& screen, Node target) {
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

Eigen::VectorXf CourseChain::whitened(const Eigen::VectorXf& courses) const {
  Eigen::VectorXf column = Eigen::VectorXf::Zero(constant_.size());
  for (const auto& [i, row] : std::views::enumerate(rows_))
    column[i] = row.weight * courses[row.sample] + row.weight_before * courses[row.before];
  const float whole = column.squaredNorm();
  const float left = orthogonalise(column.data(), constant_.data(), 1, column.size(), column.size());
  // What is left of a constant is rounding error.
  return column * (left > 1e-9F * whole ? 1 / std::sqrt(left) : 0);
}

void CourseChain::take_forms(const std::vector<Node>& sources, const FormsBySource& forms,
                             const Eigen::ArrayXf& odds) {
  std::vector<const Form*> taken;
  blocks_.clear();
  for (const Node source : sources) {
    blocks_.push_back({source, std::ssize(taken), std::ssize(forms[source])});
    for (const Form& form : forms[source]) taken.push_back(&form);
  }
  columns_.setZero(constant_.size(), round_up(taken.size(), row_batch));
  log_odds_.resize(std::ssize(taken));
  inhibition_costs_.resize(std::ssize(taken));
  for (const auto& [i, form] : std::views::enumerate(taken)) {
    columns_.col(i) = whitened(form->courses);
    log_odds_[i] = std::log(odds[form->source] * form->share);
    inhibition_costs_[i] = form->is_measured ? inhibition_cost : 0;
  }
  correlations_ = products_with(response_.data());
  overlaps_.assign(taken.size(), {});
}

Eigen::ArrayXf CourseChain::products_with(const float* column) const {
  Eigen::ArrayXf products(columns_.cols());
  project(products.data(), column, columns_.data(), columns_.cols(), columns_.rows(), columns_.rows());
  return products.head(log_odds_.size());
}

/// Finds the chance of each form to join `model`. What they leave of 1 is the chance that none does.
void CourseChain::weigh_forms(std::span<const Eigen::Index> model) {
  // A Cholesky factorisation of the model's forms, carried through all others.
  Eigen::ArrayXXf parts(correlations_.size(), model.size());
  Eigen::ArrayXf novel = Eigen::ArrayXf::Constant(correlations_.size(), 1 + form_ridge),
                 along = correlations_;
  float misfit = 1;
  for (const auto& [i, form] : std::views::enumerate(model)) {
    if (!overlaps_[form].size()) overlaps_[form] = products_with(&columns_(0, form));
    parts.col(i) = overlaps_[form];
    for (Eigen::Index k = 0; k < i; ++k) parts.col(i) -= parts(form, k) * parts.col(k);
    const float length = std::sqrt(novel[form]), explained = along[form] / length;
    parts.col(i) /= length;
    novel = (novel - parts.col(i).square()).max(form_ridge);
    along -= explained * parts.col(i);
    misfit -= explained * explained;
  }
  coefficients_ = along / novel;
  chances_ = log_odds_ - 0.5F * ((novel / form_ridge).log() +
                                 observations_ * (1 - along * coefficients_ / misfit).max(1e-6F).log());
  chances_ -= (along < 0).cast<float>() * inhibition_costs_;
  // Any free place could hold the form, so the empty choice counts once for each.
  const float none = std::log(static_cast<float>(model_places - model.size())),
              best = std::max(chances_.maxCoeff(), none);
  // The floor keeps the arithmetic clear of slow subnormal numbers.
  chances_ = (chances_ - best).max(-50.0F).exp();
  chances_ /= chances_.sum() + std::exp(none - best);
}

/// Counts every form that might fill the open place by its chance, and not just the one that does. That ranks
/// even sources that are never chosen. A source's forms in one model share one count.
void CourseChain::record(std::span<const Eigen::Index> model) {
  for (const auto& [source, first, count] : blocks_) {
    const auto others = std::ranges::count_if(
        model, [&](Eigen::Index form) { return first <= form && form < first + count; });
    shares_[source] += chances_.segment(first, count).sum() / static_cast<float>(1 + others);
    effects_[source] += (chances_ * coefficients_).segment(first, count).sum();
  }
}

std::pair<Eigen::ArrayXf, Eigen::ArrayXf> CourseChain::run(std::size_t starts, Random& random,
                                                           const std::atomic<bool>* cancel) && {
  const auto sweeps = static_cast<float>(starts * counted_sweeps);
  shares_ *= sweeps;
  for (std::size_t start = 0; start < starts; ++start) {
    throw_if_cancelled(cancel);
    std::vector<std::optional<Eigen::Index>> held(model_places);
    std::vector<Eigen::Index> model;
    for (std::size_t move = 0; move < (warm_up_sweeps + counted_sweeps) * model_places; ++move) {
      auto& place = held[move % model_places];
      if (const auto former = std::exchange(place, {})) model.erase(std::ranges::find(model, *former));
      weigh_forms(model);
      if (move >= warm_up_sweeps * model_places) record(model);
      double left = random.uniform();
      for (Eigen::Index form = 0; !place && form < chances_.size(); ++form) {
        left -= chances_[form];
        if (left < 0) place = model.emplace_back(form);
      }
    }
  }
  return {(shares_ / sweeps).min(1), effects_};
}

}  // namespace boolfit::reconstruct
