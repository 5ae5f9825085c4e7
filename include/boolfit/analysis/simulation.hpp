#pragma once

#include <functional>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/problem.hpp"
#include "boolfit/search/fit.hpp"

namespace boolfit {

/// Logic-based ODEs: dx/dt = rate (f(h(x)) - x), where f is the multilinear extension of the node's function
/// and h(x) = (1 + k^n) x^n / (x^n + k^n).
struct Hill {
  double n = 3, k = 0.5;
};

/// What measuring does to a value, in this order. The result is clipped to [0, 1].
struct Noise {
  double blur = 0;       ///< It moves towards 0.5 by a uniform amount, at most this for a 0 or a 1.
  double flips = 0;      ///< The chance that v becomes 1 - v.
  double deviation = 0;  ///< Of added Gaussian noise.
  double missing = 0;    ///< The chance that it is lost.
};

struct SimulationOptions {
  std::optional<Hill> ode;  ///< Otherwise Boolean updates, under `semantics`.
  Semantics semantics = Semantics::asynchronous;
  double rate = 1;  ///< Updates of each node per unit of time.
  Noise noise;
  /// Told how many of how many experiments are done. It may throw, to end the work.
  std::function<void(std::size_t, std::size_t)> before_experiment{};
};

inline constexpr double max_simulated_rounds = 1e6;
inline constexpr std::size_t max_simulated_values = 30'000'000;

/// Throws InputError past the limits above.
void check_simulation_limits(const Dataset& plan, double rate);

/// `plan` with a measurement of each readout at each of its time points. Every experiment runs from `start`,
/// under its own clamps. Checks the limits.
Dataset simulate(const Network& network, const State& start, Dataset plan, const SimulationOptions& options,
                 Random& random);

/// Where a long asynchronous run under `condition` leads from `from`: cells before the treatment.
State resting_state(const Network& network, const Experiment& condition, const State& from, Random& random);

/// A random admissible network, in which every node that can have a function for the readouts' sake has one.
/// Each regulator is in at most one term.
Network random_network(const Pkn& pkn, const std::vector<Node>& stimuli, const std::vector<Node>& readouts,
                       Random& random);

}  // namespace boolfit
