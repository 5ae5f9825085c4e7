#include "reconstruct/course_models.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <unordered_map>

#include "boolfit/model/error.hpp"

namespace boolfit::reconstruct {
namespace {

constexpr std::size_t max_terms = 4;
/// Of a further term from an influence that acts already, against its first.
constexpr float repeat_odds = 4;

struct Term {
  int influence;
  CourseFit::Gain gain;
};

/// A few influences, each in its best form, which stands for its other forms too.
struct CourseModel {
  /// By influence. One may be there several times, as two lags make a pulse.
  boost::container::static_vector<Term, max_terms> terms;
  float log_prior = 0;
  float log_posterior = 0;  ///< Against the constant alone.

  std::uint64_t key() const {
    std::uint64_t packed = 0;
    for (const Term& term : terms) packed = packed << 16 | term.influence;
    return packed;
  }

  void weigh(CourseFit& fit, std::size_t left_out, int first, std::span<CourseFit::Gain> gains) const {
    boost::container::static_vector<int, max_terms> forms;
    for (std::size_t i = 0; i < terms.size(); ++i)
      if (i != left_out) forms.push_back(terms[i].gain.best_form);
    fit.weigh({forms.data(), forms.size()}, first, gains);
  }

  void set_evidence(float log_evidence) {
    log_posterior = log_prior + log_evidence;
    for (const Term& term : terms) log_posterior += term.gain.log_weight;
  }
};

/// A term's form was chosen before the later terms were there.
void choose_forms_again(CourseFit& fit, CourseModel& model) {
  for (std::size_t i = 0; i < model.terms.size(); ++i) {
    Term& term = model.terms[i];
    model.weigh(fit, i, term.influence, {&term.gain, 1});
    model.set_evidence(term.gain.log_evidence);
  }
}

/// Each model with one more term. Of several ways to the same influences, the best counts.
std::vector<CourseModel> extended(CourseFit& fit, std::span<const CourseModel> models,
                                  const Eigen::ArrayXf& log_odds, const std::atomic<bool>* cancel) {
  std::vector<CourseModel> larger;
  std::unordered_map<std::uint64_t, std::size_t> places(models.size() * log_odds.size());
  std::vector<CourseFit::Gain> gains(log_odds.size());
  for (const CourseModel& model : models) {
    throw_if_cancelled(cancel);
    model.weigh(fit, max_terms, 0, gains);
    for (int influence = 0; influence < std::ssize(gains); ++influence) {
      CourseModel next = model;
      const auto same = std::ranges::equal_range(next.terms, influence, {}, &Term::influence);
      next.log_prior += log_odds[influence];
      if (!same.empty()) next.log_prior += std::log(repeat_odds / static_cast<float>(1 + same.size()));
      next.terms.insert(same.end(), {influence, gains[influence]});
      next.set_evidence(gains[influence].log_evidence);
      if (const auto [place, is_new] = places.try_emplace(next.key(), larger.size()); is_new)
        larger.push_back(next);
      else if (next.log_posterior > larger[place->second].log_posterior)
        larger[place->second] = next;
    }
  }
  return larger;
}

class PosteriorSums {
 public:
  explicit PosteriorSums(Eigen::Index influences)
      : shares_(Eigen::ArrayXd::Zero(influences)), effects_(shares_) {}

  void add(const CourseModel& model) {
    if (model.log_posterior > log_unit_) {
      const double shrink = std::exp(log_unit_ - model.log_posterior);
      shares_ *= shrink;
      effects_ *= shrink;
      total_ *= shrink;
      log_unit_ = model.log_posterior;
    }
    const double weight = std::exp(model.log_posterior - log_unit_);
    total_ += weight;
    for (int before = -1; const auto& [influence, gain] : model.terms) {
      if (std::exchange(before, influence) != influence) shares_[influence] += weight;
      effects_[influence] += weight * gain.coefficient;
    }
  }

  Inclusion means() const { return {(shares_ / total_).cast<float>(), (effects_ / total_).cast<float>()}; }

 private:
  Eigen::ArrayXd shares_, effects_;
  double total_ = 1, log_unit_ = 0;  // The sums start with the constant alone.
};

}  // namespace

Inclusion sum_course_models(CourseFit& fit, const Eigen::ArrayXf& odds, std::size_t width,
                            const std::atomic<bool>* cancel) {
  const Eigen::ArrayXf log_odds = odds.log();
  PosteriorSums sums(odds.size());
  std::vector<CourseModel> models(1);
  for (std::size_t size = 1; size <= max_terms; ++size) {
    models = extended(fit, models, log_odds, cancel);
    const std::span best = std::span(models).first(std::min(width, models.size()));
    std::ranges::partial_sort(models, models.begin() + std::ssize(best), std::greater(),
                              &CourseModel::log_posterior);
    for (CourseModel& model : best) choose_forms_again(fit, model);
    for (const CourseModel& model : models) sums.add(model);
    models.resize(best.size());
  }
  return sums.means();
}

}  // namespace boolfit::reconstruct
