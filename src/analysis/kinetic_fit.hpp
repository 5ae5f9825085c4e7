#pragma once

#include "analysis/observations.hpp"
#include "analysis/rule.hpp"

namespace boolfit::kinetics {

/// A model, and how badly it fits. Costs are minus the logarithm of a probability, but for a fixed amount.
class KineticFit {
 public:
  /// Keeps a reference to `observations`.
  KineticFit(const Observations& observations, Model model, Typical typical);

  const Model& model() const { return model_; }
  Typical typical() const { return typical_; }
  const Integrator& integrator() const { return integrator_; }
  /// In the integrator's units, with an allowance for the measurements compared.
  std::uint64_t work() const { return integrator_.work() + compared_ / (4 * block); }
  /// By node.
  const std::vector<Scale>& scales() const { return scales_; }
  /// The deviation of the noise that the costs assume.
  double noise() const { return noise_; }

  /// Gives all nodes the one rate and slack that fit best.
  void find_typical();
  /// Moves the priors to the nodes' mean, and the noise to what the fit leaves.
  void adapt();
  /// The cost of all the data, under that noise.
  double misfit(double noise);

  /// Limits what follows to changes of `nodes`, and costs to what those can alter.
  void focus(std::vector<Node> nodes);
  /// Whether the nodes in focus act on any measurement.
  bool observed() const { return !watched_.empty(); }
  double data_cost() const { return data_cost_; }
  /// Returns the cost of the data and of the constants.
  double replace(Node node, const Rule& rule);
  /// Fits the constants by Levenberg-Marquardt, and returns the cost with Laplace's allowance for having
  /// fitted them. Gives up if that is not going to come near `rival`.
  double refine(int iterations, double rival = HUGE_VAL);

 private:
  void install(Node node);
  /// Runs what is stale, leaves the errors in `errors`, and returns their cost.
  double evaluate(float* errors);
  double surprise() const;
  void focus_on_all();

  const Observations& observations_;
  Model model_;
  Typical typical_;
  Integrator integrator_;
  std::vector<Scale> scales_;
  double noise_ = 0.1;

  std::vector<Node> focus_;
  std::vector<bool> stale_;
  std::vector<const Observations::Readout*> watched_;
  double data_cost_ = 0;
  std::uint64_t compared_ = 0;
  Law law_;
  /// For each watched readout: its measurements' errors, and a block for its scale's.
  std::vector<float> errors_, trial_errors_, slopes_;
};

}  // namespace boolfit::kinetics
