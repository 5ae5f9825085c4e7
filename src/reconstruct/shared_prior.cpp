#include "reconstruct/shared_prior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace boolfit::reconstruct {
namespace {

constexpr double expected_regulators = 2;
/// Even for a hub. Nearer to 1, edges would keep each other alive without evidence.
constexpr double most_edge_probability = 0.7;
constexpr double expected_perturbed_share = 0.25;
constexpr double input_odds = 1;
/// Of a target's own level as a factor: decay that saturates, or that something else controls.
constexpr double own_odds = 3;

// How many observed edges each prior belief is worth.
constexpr double out_degree_strength = 0.6;
constexpr double source_delay_strength = 5;
constexpr double delay_strength = 3, curve_strength = 20, perturbed_strength = 5;

/// The weight of the newest chain among the findings.
constexpr float newest_share = 0.4F;
constexpr double rare_factor = 1e-4;

template <class Shares>
void normalise(Shares& shares, double total = 1) {
  const double scale = total / std::accumulate(shares.begin(), shares.end(), 0.0);
  for (auto& share : shares) share *= scale;
}

double odds_of(double probability) { return probability / (1 - probability); }

}  // namespace

void Findings::absorb(const ChainSummary& summary) {
  const float share = sources.empty() ? 1 : newest_share;
  sources.resize(summary.sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = std::lerp(sources[i], summary.sources[i], share);
  std::vector<float> uses = summary.factors;
  for (const auto& [factor, former] : factors) uses[factor] += former * (1 - share) / share;
  factors.clear();
  for (Factor factor = 0; factor < uses.size(); ++factor)
    if (share * uses[factor] > rare_factor) factors.emplace_back(factor, share * uses[factor]);
}

SharedPrior::SharedPrior(const TimeCourses& data, const Dictionary& dictionary,
                         const std::vector<Findings>& all, const PriorOdds& known)
    : data_(data),
      dictionary_(dictionary),
      known_(known),
      targets_(all.size()),
      out_degrees_(dictionary.variables()),
      delay_counts_(dictionary.variables()) {
  delay_shares_.fill(delay_strength / Dictionary::delays);
  curve_shares_.fill(curve_strength / Dictionary::curves);
  double perturbed = perturbed_strength * expected_perturbed_share, exposed = perturbed_strength;
  for (const Findings& findings : all) {
    for (std::size_t source = 0; source < findings.sources.size(); ++source) {
      if (is_regulator(source, findings.target)) out_degrees_[source] += findings.sources[source];
      if (source < dictionary.variables()) continue;
      perturbed += findings.sources[source];
      ++exposed;
    }
    count_delays(findings, 1, delay_counts_);
    for (const auto& [factor, uses] : findings.factors) {
      if (!is_regulator(dictionary.source(factor), findings.target)) continue;
      delay_shares_[Dictionary::delay(factor)] += uses;
      curve_shares_[Dictionary::curve(factor)] += uses;
    }
  }
  normalise(delay_shares_);
  normalise(curve_shares_);
  perturbed_share_ = perturbed / exposed;
}

bool SharedPrior::is_regulator(std::size_t source, Node target) const {
  return source < dictionary_.variables() && source != target && !data_.variables[source].is_input;
}

void SharedPrior::count_delays(const Findings& findings, double weight,
                               std::vector<DelayCounts>& counts) const {
  for (const auto& [factor, uses] : findings.factors)
    if (const std::size_t source = dictionary_.source(factor); is_regulator(source, findings.target))
      counts[source][Dictionary::delay(factor)] += weight * uses;
}

double SharedPrior::edge_probability(std::size_t source, const Findings& own) const {
  const double usual = std::min(expected_regulators / (targets_ - 1), 0.4);
  if (own.sources.empty()) return usual;
  const double others = std::max(out_degrees_[source] - own.sources[source], 0.0);
  return std::min((others + out_degree_strength) / (targets_ - 2 + out_degree_strength / usual),
                  most_edge_probability);
}

ModelPrior SharedPrior::for_target(const Findings& own) const {
  ModelPrior prior{std::vector<float>(dictionary_.sources(), odds_of(perturbed_share_)),
                   std::vector<float>(dictionary_.factors(), 0.5)};
  std::vector<DelayCounts> counts = delay_counts_;
  count_delays(own, -1, counts);
  for (std::size_t source = 0; source < dictionary_.variables(); ++source) {
    DelayCounts& delays = counts[source];
    if (source == own.target) {
      prior.odds[source] = own_odds;
      delays = {1};  // Any other would look at the value that is to be predicted.
    } else if (data_.variables[source].is_input) {
      prior.odds[source] = input_odds * known_(source, own.target);
      delays.fill(1);
    } else {
      prior.odds[source] = std::min(odds_of(edge_probability(source, own)) * known_(source, own.target),
                                    odds_of(most_edge_probability));
      for (std::size_t i = 0; i < delays.size(); ++i) delays[i] += source_delay_strength * delay_shares_[i];
    }
    normalise(delays);
    float* form = &prior.forms[dictionary_.first_factor(source)];
    for (const double delay : delays)
      for (const double curve : curve_shares_) form = std::fill_n(form, 2, delay * curve / 2);
  }
  return prior;
}

std::vector<float> make_proposal(const Dictionary& dictionary, const ModelPrior& prior, const Findings& own) {
  std::vector<float> proposal = prior.forms, found;
  // The forms of a source sum to 1.
  std::vector<float> weights = prior.odds;
  for (float& weight : weights) weight = std::sqrt(std::min(weight, 0.3F));
  normalise(weights, own.factors.empty() ? 1 : 0.5);
  for (std::size_t source = 0; source < weights.size(); ++source)
    for (Factor factor = dictionary.first_factor(source), end = dictionary.first_factor(source + 1);
         factor < end; ++factor)
      proposal[factor] *= weights[source];
  found.reserve(own.factors.size());
  for (const auto& entry : own.factors) found.push_back(std::sqrt(entry.second));
  normalise(found, 0.5);
  for (std::size_t i = 0; i < found.size(); ++i) proposal[own.factors[i].first] += found[i];
  return proposal;
}

}  // namespace boolfit::reconstruct
