#pragma once

#include <atomic>

#include "analysis/kinetic_fit.hpp"
#include "boolfit/model/family.hpp"

namespace boolfit::kinetics {

/// A model with its readouts' scales, ready to forecast.
struct Draw {
  Model model;
  std::vector<Scale> scales;  ///< By node.
  State rest;                 ///< The nodes that are on at rest.

  Network network() const;
};

/// A walk among the networks that the PKN allows. It redraws one node's function at a time from among that
/// function's neighbours, each as probable as its fitted kinetics make it.
class Sampler {
 public:
  /// Keeps references to `problem`, for its PKN and constraints, and to `observations`. `rest` is the
  /// network's resting state.
  Sampler(const Problem& problem, const Observations& observations, const Network& network, const State& rest,
          std::uint64_t seed, const std::atomic<bool>* cancel);
  /// Goes on from where `other` is, with other data.
  Sampler(const Sampler& other, const Observations& observations, std::uint64_t seed);

  /// Visits every node several times, within a budget of work that `effort` scales. Draws once after each
  /// round, and returns the later half. Throws Cancelled.
  std::vector<Draw> walk(double effort);
  /// Fits the constants once, and leaves the functions as they are.
  void settle(std::uint64_t work);
  /// The rules of these models become candidates too. They must outlive the walk.
  void learn_from(std::span<const Model> models) { others_ = models; }

  Draw draw() const;
  /// The edges without which the present model would fit clearly worse, each as a term of one literal.
  std::vector<TargetTerm> needed_edges();
  const Model& model() const { return fit_.model(); }
  double noise() const { return fit_.noise(); }
  /// Of the data, the constants and the functions, under that noise.
  double cost(double noise);

 private:
  void refit_with_regulators(Node node);
  void redraw(Node node);
  std::vector<Rule> candidates(Node node);
  void add_needed_edges(Node node, std::vector<TargetTerm>& edges);
  bool adjustable(Node node) const;
  bool editable(Node node) const;

  const Problem& problem_;
  KineticFit fit_;
  Random random_;
  const std::atomic<bool>* cancel_;
  std::span<const Model> others_;
};

}  // namespace boolfit::kinetics
