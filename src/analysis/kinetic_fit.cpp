#include "analysis/kinetic_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "analysis/kernels.hpp"

namespace boolfit::kinetics {
namespace {

/// Of the priors of a readout's floor and ceiling.
constexpr double scale_deviation = 0.2;

/// The most probable scale for the levels that `moments` sum up.
Scale best_scale(const Observations::Readout& readout, Moments moments, Scale usual, double noise) {
  // The priors count as one measurement at level 0 and one at level 1.
  const double prior = std::pow(noise / scale_deviation, 2), ceiling = usual.floor + usual.span;
  const double count = readout.count + 2 * prior, levels = moments.levels + prior;
  const double values = readout.sum + prior * (usual.floor + ceiling);
  const double spread = std::max(moments.squares + prior - levels * levels / count, prior / 2);
  const double span = std::max(0.0, (moments.products + prior * ceiling - levels * values / count) / spread);
  return {static_cast<float>((values - span * levels) / count), static_cast<float>(span)};
}

/// The variance of independent errors that would tell as much as these. Errors that last through an
/// experiment tell less than their number suggests.
double effective_variance(const Observations::Readout& readout, const float* errors, std::size_t lanes) {
  std::vector<double> sums(lanes);
  for (std::size_t i = 0; i < readout.values.size(); ++i)
    sums[(readout.places[i / block] + i % block) % lanes] += errors[i];
  const double lasting = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
  return std::max<double>(lasting, dot(errors, errors, readout.values.size())) / readout.count;
}

}  // namespace

KineticFit::KineticFit(const Observations& observations, Model model, Typical typical)
    : observations_(observations),
      model_(std::move(model)),
      typical_(typical),
      integrator_(observations.protocol),
      scales_(model_.size()) {
  load(integrator_, model_);
  integrator_.run();
  focus_on_all();
}

void KineticFit::install(Node node) {
  model_[node].compile(law_);
  integrator_.set(node, law_);
}

void KineticFit::focus(std::vector<Node> nodes) {
  focus_ = std::move(nodes);
  stale_ = integrator_.downstream(focus_);
  watched_.clear();
  std::size_t size = 0;
  for (const Observations::Readout& readout : observations_.readouts) {
    if (!stale_[readout.node]) continue;
    watched_.push_back(&readout);
    size += readout.values.size() + block;
  }
  errors_.assign(size, 0);
  trial_errors_.assign(size, 0);
  data_cost_ = evaluate(errors_.data());
}

void KineticFit::focus_on_all() {
  std::vector<Node> nodes(model_.size());
  std::ranges::iota(nodes, 0);
  focus(std::move(nodes));
}

double KineticFit::evaluate(float* errors) {
  integrator_.run(stale_);
  compared_ += errors_.size();
  const Scale usual = observations_.usual;
  double squares = 0;
  for (const Observations::Readout* readout : watched_) {
    const float *values = readout->values.data(), *weights = readout->weights.data();
    const std::size_t size = readout->values.size();
    const Moments moments =
        gather(integrator_.course(readout->node), readout->places.data(), values, weights, size, errors);
    const auto [floor, span] = scales_[readout->node] = best_scale(*readout, moments, usual, noise_);
    squares += kinetics::misfit(errors, values, weights, size, floor, span, static_cast<float>(1 / noise_));
    errors += size;
    std::fill_n(errors, block, 0.F);
    errors[0] = static_cast<float>((floor - usual.floor) / scale_deviation);
    errors[1] = errors[0] + static_cast<float>((span - usual.span) / scale_deviation);
    squares += errors[0] * errors[0] + errors[1] * errors[1];
    errors += block;
  }
  return squares / 2;
}

double KineticFit::surprise() const {
  double sum = 0;
  for (const Node node : focus_) sum += model_[node].surprise(typical_);
  return sum;
}

double KineticFit::replace(Node node, const Rule& rule) {
  model_[node] = rule;
  install(node);
  data_cost_ = evaluate(errors_.data());
  return data_cost_ + surprise();
}

double KineticFit::misfit(double noise) {
  noise_ = noise;
  focus_on_all();
  return data_cost_ + surprise();
}

void KineticFit::find_typical() {
  const auto cost_at = [&](Typical typical) {
    for (Rule& rule : model_) rule.shift(typical_, typical);
    typical_ = typical;
    load(integrator_, model_);
    return data_cost_ = evaluate(errors_.data());
  };
  focus_on_all();
  // From a node that takes the whole experiment to respond, to one that is done in the first step.
  const std::vector<double>& moments = observations_.clock.moments();
  const double slowest = -std::log(moments.back()), fastest = -std::log(moments[1]);
  constexpr int rates = 8;
  std::pair<double, Typical> best{HUGE_VAL, {}};
  for (int i = 0; i <= rates; ++i) {
    const Typical typical{static_cast<float>(std::lerp(slowest, fastest, 1.0 * i / rates)), typical_.slack};
    if (const double cost = cost_at(typical); cost < best.first) best = {cost, typical};
  }
  cost_at(best.second);
}

void KineticFit::adapt() {
  Typical sum{0, 0};
  float count = 0;
  for (const Rule& rule : model_) {
    if (rule.function().empty()) continue;
    sum = {sum.log_rate + rule.own().log_rate, sum.slack + rule.own().slack};
    ++count;
  }
  if (count > 0) typical_ = {sum.log_rate / count, std::clamp(sum.slack / count, -3.F, 3.F)};

  focus_on_all();
  std::vector<double> variances;
  for (const float* errors = errors_.data(); const Observations::Readout* readout : watched_) {
    variances.push_back(effective_variance(*readout, errors, observations_.protocol.lanes));
    errors += readout->values.size() + block;
  }
  if (variances.empty()) return;
  // The median, so that a readout that is still unexplained does not pass for noise.
  constexpr double least_noise = 0.02;
  const auto middle = variances.begin() + std::ssize(variances) / 2;
  std::ranges::nth_element(variances, middle);
  misfit(std::max(least_noise, noise_ * std::sqrt(*middle)));
}

double KineticFit::refine(int iterations, double rival) {
  // Constants are measured in their priors' deviations, so that the priors' curvature is the identity.
  struct Unknown {
    Node node;
    float* value;
    Rule::Prior prior;
  };
  std::vector<Unknown> unknowns;
  for (const Node node : focus_)
    for (std::size_t i = 0; i < model_[node].constants.size(); ++i)
      unknowns.push_back({node, &model_[node].constants[i], model_[node].prior(i, typical_)});
  const auto count = std::ssize(unknowns);
  const std::size_t size = errors_.size();
  slopes_.resize(unknowns.size() * size);
  Eigen::MatrixXd curvature(count, count);
  Eigen::VectorXd gradient(count), origin(count);
  const auto move_by = [&](const Eigen::VectorXd& step) {
    for (Eigen::Index i = 0; i < count; ++i)
      *unknowns[i].value = static_cast<float>(origin[i] + step[i] * unknowns[i].prior.deviation);
    for (const Node node : focus_) install(node);
    return evaluate(trial_errors_.data());
  };

  double cost = data_cost_ + surprise(), allowance = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    constexpr float nudge = 1.F / 64;
    for (Eigen::Index i = 0; i < count; ++i) {
      const auto [node, value, prior] = unknowns[i];
      float* slope = slopes_.data() + i * size;
      origin[i] = std::exchange(*value, *value + nudge * prior.deviation);
      install(node);
      evaluate(slope);
      *value = static_cast<float>(origin[i]);
      if (i + 1 < count && unknowns[i + 1].node != node) install(node);
      differentiate(slope, errors_.data(), size, nudge);
      gradient[i] = dot(slope, errors_.data(), size) + (*value - prior.centre) / prior.deviation;
      for (Eigen::Index j = 0; j <= i; ++j)
        curvature(i, j) = dot(slope, slopes_.data() + j * size, size) + (i == j ? 1.0 : 0.0);
    }

    const double before = cost;
    bool improved = false;
    for (const double damping : {0.0, 0.1, 2.0}) {
      Eigen::MatrixXd damped = curvature;
      damped.diagonal() *= 1 + damping;
      const Eigen::LLT<Eigen::MatrixXd> cholesky(damped);
      if (cholesky.info() != Eigen::Success) continue;
      if (allowance == 0 || damping == 0) allowance = cholesky.matrixLLT().diagonal().array().log().sum();
      constexpr double longest_step = 1.5;
      const double data_cost =
          move_by(cholesky.solve(-gradient).cwiseMin(longest_step).cwiseMax(-longest_step));
      improved = data_cost + surprise() < cost;
      if (!improved) continue;
      data_cost_ = data_cost;
      cost = data_cost + surprise();
      errors_.swap(trial_errors_);
      break;
    }
    if (!improved) move_by(Eigen::VectorXd::Zero(count));
    const double gain = before - cost;
    constexpr double least_gain = 0.5, near = 5;
    if (gain < least_gain || cost + allowance - 2 * gain > rival + near) break;
  }
  return cost + allowance;
}

}  // namespace boolfit::kinetics
