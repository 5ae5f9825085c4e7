#include "reconstruct/chain.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cassert>
#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/error.hpp"
#include "reconstruct/kernels.hpp"
#include "reconstruct/ridge_fit.hpp"

namespace boolfit::reconstruct {
namespace {

constexpr std::size_t max_factors = 4;
constexpr std::size_t fixed_columns = 2;  // The constant and the target's own level.
/// The prior deviation of a product's coefficient, in units of the target's greatest level.
constexpr double coefficient_scale = 0.8;
/// The prior odds of a factor that joins a product, against one that stands alone.
constexpr double product_odds = 0.05;
/// The prior odds of a further factor from a source that already acts.
constexpr double reuse_odds = 0.45;
/// Production is not negative. What a negative coefficient costs on the plain scale, in log evidence.
constexpr double negative_cost = 5;
/// How often a move may start a product, against changing any one factor.
constexpr double new_product_rate = 3;
/// The share of moves that are discarded. During these the evidence counts more and more, from this weight.
constexpr double warm_up_share = 0.4;
constexpr double first_weight = 0.05;

using Product = boost::container::static_vector<Factor, max_factors>;

/// Each factor fills its share of the slots, rounded at random, so that a draw is one look-up.
std::vector<Factor> lottery(const std::vector<float>& shares, Random& random) {
  const std::size_t slots = std::max<std::size_t>(8192, 2 * shares.size());
  // Marking where each factor starts, and then filling the gaps, takes no branch that is hard to predict.
  std::vector<Factor> tickets(slots + 1);
  double filled = random.uniform();
  for (Factor factor = 0; factor < shares.size(); ++factor) {
    tickets[std::min<std::size_t>(static_cast<std::int64_t>(filled), slots)] = factor;
    filled += static_cast<double>(shares[factor]) * slots;
  }
  tickets.resize(std::min<std::size_t>(filled, slots));
  std::inclusive_scan(tickets.begin(), tickets.end(), tickets.begin(), std::ranges::max);
  return tickets;
}

/// A move opens one place in the model (a factor's, a further one in a product, or a new product) and refills
/// it with one of several candidates or with nothing. The factor that was there is among the candidates,
/// which makes this a Gibbs step by conditional importance sampling.
class Chain {
 public:
  Chain(const Dictionary& dictionary, const Response& response, const ModelPrior& prior,
        const std::vector<float>& proposal, const ChainOptions& options)
      : dictionary_(dictionary),
        response_(response),
        prior_(prior),
        proposal_(proposal),
        options_(options),
        random_(options.seed),
        tickets_(lottery(proposal, random_)),
        fit_(response.values(), response.observations() - fixed_columns, response.least_misfit()),
        ridge_(response.noise_variance() / (coefficient_scale * coefficient_scale)),
        max_products_(
            std::min<std::size_t>(RidgeFit::max_columns - fixed_columns, response.observations() / 3)),
        uses_(dictionary.sources()),
        openings_(dictionary.sources()),
        open_column_(dictionary.length()),
        column_(dictionary.length()),
        pair_(2 * dictionary.length()) {
    assert(options.candidates % 2 == 0);
    summary_.sources.resize(dictionary.sources());
    summary_.effects.resize(dictionary.sources());
    summary_.factors.resize(dictionary.factors());
    summary_.residual.resize(dictionary.length());
    fit_.append(response.weights(), ridge_ / 10);
    fit_.append(response.own_levels(), ridge_ / 10);
  }

  ChainSummary run() {
    const auto warm_up = static_cast<std::size_t>(warm_up_share * options_.moves);
    for (std::size_t start = 0; start < options_.starts; ++start) {
      clear_model();
      for (std::size_t move = 0; move < options_.moves; ++move) {
        throw_if_cancelled(options_.cancel);
        const std::optional<Factor> former = open_place();
        refit();
        weigh_choices(former, std::lerp(first_weight, 1.0, std::min(1.0 * move / warm_up, 1.0)));
        if (move >= warm_up) record();
        fill_place();
      }
    }
    for (auto* sums : {&summary_.sources, &openings_, &summary_.effects, &summary_.factors})
      for (float& sum : *sums) sum /= options_.starts * (options_.moves - warm_up);
    // A rare source's count depends on how long it happens to stay, and a common one's other estimate on how
    // often its place happens to open.
    for (const auto& [share, opening] : std::views::zip(summary_.sources, openings_))
      share = std::lerp(std::min(opening, 1.0F), share, share);
    for (float& sum : summary_.residual) sum /= std::max<std::size_t>(residuals_, 1);
    return std::move(summary_);
  }

 private:
  struct Choice {
    Factor factor;
    RidgeFit::Gain gain;
    float probability;
  };

  void clear_model() {
    products_.clear();
    places_ = 0;
    std::ranges::fill(uses_, 0);
    fit_.truncate(fixed_columns);
  }

  /// Moves the chosen product to `open_`, and returns the factor that it loses.
  std::optional<Factor> open_place() {
    open_.clear();
    auto place = static_cast<std::size_t>(random_.uniform() * (places_ + new_product_rate));
    is_new_place_ = place >= places_;
    if (is_new_place_) return std::nullopt;
    auto product = products_.begin();
    for (; place > product->size(); ++product) place -= product->size() + 1;
    open_ = *product;
    places_ -= open_.size() + 1;
    fit_.truncate(std::min<std::size_t>(fit_.size(), fixed_columns + (product - products_.begin())));
    products_.erase(product);
    if (place == open_.size()) return std::nullopt;
    const Factor former = open_[place];
    open_.erase(open_.begin() + place);
    --uses_[dictionary_.source(former)];
    return former;
  }

  float apply(Factor factor, const float* column, float* result) const {
    return multiply(result, column, dictionary_.column(factor), Dictionary::is_complement(factor),
                    dictionary_.length());
  }

  void evaluate(const Product& product, Floats& column) const {
    std::copy_n(response_.weights(), column.size(), column.begin());
    for (const Factor factor : product) apply(factor, column.data(), column.data());
  }

  void refit() {
    while (fit_.size() < fixed_columns + products_.size()) {
      evaluate(products_[fit_.size() - fixed_columns], column_);
      fit_.append(column_.data(), ridge_);
    }
    fit_.solve();
    evaluate(open_, open_column_);
  }

  /// Two candidates at a time, while the columns of the next two come from memory.
  void find_gains() {
    constexpr std::size_t cache_line = 64 / sizeof(float);
    const std::size_t length = dictionary_.length();
    for (std::size_t i = 0; i < choices_.size(); i += 2) {
      std::array<float, 2> squared_lengths{};
      for (const std::size_t k : {0, 1}) {
        squared_lengths[k] = apply(choices_[i + k].factor, open_column_.data(), &pair_[k * length]);
        for (std::size_t at = 0; i + k + 2 < choices_.size() && at < length; at += cache_line)
          __builtin_prefetch(dictionary_.column(choices_[i + k + 2].factor) + at);
      }
      const auto [first, second] = fit_.gains(pair_.data(), squared_lengths, ridge_);
      choices_[i].gain = first;
      choices_[i + 1].gain = second;
    }
  }

  /// A choice's weight is its posterior, times the chance that a move from there would open this place.
  void weigh_choices(std::optional<Factor> former, float evidence_weight) {
    const bool alone = open_.empty();
    const bool has_room = open_.size() < max_factors && products_.size() < max_products_;
    const float all_places = places_ + new_product_rate + open_.size() + 1;
    const float each = (alone ? 1 : product_odds) / (options_.candidates * (all_places + 1));
    choices_.clear();
    for (std::size_t i = 0; has_room && i < options_.candidates; ++i) {
      const Factor factor = i == 0 && former ? *former : tickets_[random_.below(tickets_.size())];
      const std::size_t source = dictionary_.source(factor);
      const float odds = prior_.forms[factor] * (uses_[source] ? reuse_odds : prior_.odds[source]);
      choices_.push_back({factor, {}, each * odds / proposal_[factor]});
      __builtin_prefetch(dictionary_.column(factor));
    }
    find_gains();
    const float* open = open_column_.data();
    choices_.push_back(
        alone ? Choice{0, {0, 0}, static_cast<float>(new_product_rate / (all_places - 1))}
              : Choice{0, fit_.gain(open, dot(open, open, column_.size()), ridge_), 1 / all_places});

    float best = -INFINITY, total = 0;
    for (Choice& choice : choices_) {
      choice.gain.log_evidence *= evidence_weight;
      if (choice.gain.coefficient < 0 && !response_.is_logarithmic())
        choice.gain.log_evidence -= negative_cost;
      best = std::max(best, choice.gain.log_evidence);
    }
    // The floor keeps the arithmetic clear of slow subnormal numbers.
    for (Choice& choice : choices_)
      total += choice.probability *= std::exp(std::max(choice.gain.log_evidence - best, -50.0F));
    for (Choice& choice : choices_) choice.probability /= total;
  }

  /// Counts every choice by its probability, which ranks even sources that are never chosen.
  void record() {
    const auto count = [&](const Product& product) {
      for (const Factor factor : product) {
        const std::size_t source = dictionary_.source(factor);
        summary_.factors[factor] += 1;
        summary_.sources[source] += 1.0F / uses_[source];
      }
    };
    std::ranges::for_each(products_, count);
    count(open_);
    // A source may be in products of both signs, as in a + b - ab. Its effect in each grows with the other
    // factors.
    const float* weights = response_.weights();
    const float others =
        dot(open_column_.data(), weights, column_.size()) / dot(weights, weights, column_.size());
    const auto places = static_cast<float>(places_ + new_product_rate + open_.size() + 2);
    for (const auto& [factor, gain, probability] : std::span(choices_).first(choices_.size() - 1)) {
      const std::size_t source = dictionary_.source(factor);
      summary_.factors[factor] += probability;
      if (!uses_[source]) summary_.sources[source] += probability;
      // Each of a model's places is open once in `places` moves, so this has the same mean as the share.
      openings_[source] += probability * places / static_cast<float>(uses_[source] + 1);
      summary_.effects[source] +=
          probability * gain.coefficient * (Dictionary::is_complement(factor) ? -others : others);
    }
    if (!is_new_place_) return;
    std::ranges::transform(summary_.residual, fit_.residual(), summary_.residual.begin(), std::plus());
    ++residuals_;
  }

  void fill_place() {
    double left = random_.uniform();
    for (const Choice& choice : std::span(choices_).first(choices_.size() - 1)) {
      left -= choice.probability;
      if (left >= 0) continue;
      open_.push_back(choice.factor);
      ++uses_[dictionary_.source(choice.factor)];
      break;
    }
    if (open_.empty()) return;
    products_.push_back(open_);
    places_ += open_.size() + 1;
  }

  const Dictionary& dictionary_;
  const Response& response_;
  const ModelPrior& prior_;
  const std::vector<float>& proposal_;
  ChainOptions options_;
  Random random_;
  std::vector<Factor> tickets_;
  RidgeFit fit_;  // Holds the fixed columns, then the first few of `products_`.
  float ridge_;
  std::size_t max_products_;

  std::vector<Product> products_;
  std::size_t places_ = 0;       // Each product has one for each factor, and one more.
  std::vector<int> uses_;        // By source.
  std::vector<float> openings_;  // By source: its share of the models, as estimated in open places alone.
  Product open_;
  bool is_new_place_ = false;
  std::vector<Choice> choices_;  // The last leaves the place empty.
  Floats open_column_, column_, pair_;

  ChainSummary summary_;
  std::size_t residuals_ = 0;
};

}  // namespace

ChainSummary run_chain(const Dictionary& dictionary, const Response& response, const ModelPrior& prior,
                       const std::vector<float>& proposal, const ChainOptions& options) {
  return Chain(dictionary, response, prior, proposal, options).run();
}

}  // namespace boolfit::reconstruct
