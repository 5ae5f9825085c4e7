#pragma once

#include "boolfit/search/variants.hpp"
#include "search/optimise/local/annealer.hpp"

namespace boolfit::search {

/// A problem's data, laid out once for any number of workbenches.
struct Specimen {
  /// Throws InputError if the problem is too large to simulate.
  Specimen(const Problem& of, const Space& space, const FitOptions& fit_options);
  Instance instance(const Space& space, Weight price) const;

  const Problem& problem;
  const FitOptions& options;
  Timeline timeline;
  Schedule schedule;
};

/// One network under local search, in a space that may have other edges than the specimen's PKN.
struct Workbench {
  Workbench(const Specimen& specimen, const Space& within, Weight price, std::uint64_t seed);
  Workbench(const Workbench&) = delete;

  /// Leaves out the terms that the space lacks.
  void load(const boolfit::Draft& draft);
  /// Tidies the network in hand, and says whether it is admissible and has a resting state.
  bool sound();
  Network network() const { return instance.space.network(simulator.network()); }
  /// With the trace in hand, weighed in full.
  Fitted fitted() const;

  Instance instance;
  Simulator simulator;
  Annealer annealer;
};

/// The temperature of a cycle of annealing, when a share `progress` of it is done.
double temperature_at(double progress, double heat, int factor);

}  // namespace boolfit::search
