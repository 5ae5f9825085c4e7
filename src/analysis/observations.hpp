#pragma once

#include "analysis/integrator.hpp"
#include "analysis/measurements.hpp"

namespace boolfit::kinetics {

/// A readout's value at level x is floor + span x.
struct Scale {
  float floor = 0, span = 1;
};

/// The moments at which levels are computed. Steps are short where the measurements are dense.
class Clock {
 public:
  explicit Clock(const Dataset& data);

  const std::vector<double>& moments() const { return moments_; }
  /// Goes on to `time`, in steps that grow.
  void extend(double time);
  std::vector<float> steps() const;
  /// The step in which `time` lies, and the share of that step which has passed.
  std::pair<std::size_t, float> locate(double time) const;

 private:
  std::vector<double> moments_{0};
};

/// Training data, laid out for the fit. Each experiment has a lane.
class Observations {
 public:
  /// `pace` sets the steps. Without `from_rest`, measured nodes start as measured.
  Observations(const Dataset& data, Node nodes, Clock pace, bool from_rest);

  /// For running other conditions in the same way.
  Protocol protocol_for(std::span<const Experiment> conditions, const Clock& pace) const;

  /// One readout's measurements, padded to whole blocks with weights of 0.
  struct Readout {
    Node node = 0;
    std::vector<std::int32_t> places;  ///< Of each block, in its course.
    std::vector<float> values, weights;
    double count = 0, sum = 0;
    float low = 0, high = 1;  ///< Its range, without outliers.
  };

  Node node_count;
  std::vector<Node> stimuli;
  bool starts_at_rest;
  std::vector<Readout> readouts;
  Clock clock;
  Protocol protocol;
  Scale usual;  ///< The centre of the readouts' priors.
};

}  // namespace boolfit::kinetics
