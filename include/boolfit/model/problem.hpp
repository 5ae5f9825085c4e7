#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "boolfit/model/network.hpp"
#include "boolfit/model/semantics.hpp"

namespace boolfit {

struct Measurement {
  Node node = 0;
  double value = 0;  ///< In [0, 1].
};

struct TimePoint {
  double time = 0;
  /// Sorted by node. Those of clamped nodes are kept here, and left out of the fit.
  std::vector<Measurement> measurements;
};

struct Experiment {
  std::string name;             ///< For people: the treatments, such as `egf + raf1i`.
  std::vector<Literal> clamps;  ///< Sorted by node; includes the unapplied stimuli that are held at 0.
  /// Ascending in time. The first is the start. Without the start rule, a node that is neither clamped nor
  /// measured there has one starting value, shared by all experiments where that is so.
  std::vector<TimePoint> points;

  std::optional<bool> clamp(Node node) const;
};

struct Dataset {
  std::vector<Node> stimuli, inhibitors, readouts;  ///< Each sorted.
  std::vector<Experiment> experiments;
};

/// A node whose function has exactly `terms`, and for each of `stems` one or more terms that contain it.
struct PartialFunction {
  Node node = 0;
  std::vector<Term> terms, stems;
};

struct Constraints {
  std::vector<PartialFunction> partial_functions;
  /// Known values (sorted), each list to extend to a steady state of the unclamped network.
  std::vector<std::vector<Literal>> fixpoints;
  /// Measured nodes that need no explanation: they have no function, count as stimuli for controllability and
  /// follow their data (over a gap the last value measured, or the first). Between two time points they may
  /// switch between the two ends' values at will.
  std::vector<Node> control_nodes;
  /// See choose_rest(). Any rule also makes the inhibited nodes count as stimuli for controllability.
  Rest rest = Rest::none;
};

struct Problem {
  Pkn pkn;
  Dataset data;
  Constraints constraints;
};

/// The total payment for contradicted measurements.
using Weight = std::int64_t;

/// A measurement on the integer scale of `factor`.
struct Reading {
  Reading(double measured, int factor) : level(static_cast<int>(std::floor(factor * measured + 0.5))) {
    value = level >= factor / 2;
    payment = value ? level - factor / 2 + 1 : factor / 2 - level;
  }

  int level;
  bool value;
  Weight payment;  ///< For contradicting it.
};

/// A state at every time point: by experiment, then by point.
using Trace = std::vector<std::vector<State>>;

/// The root mean squared error of a trace over all measurements.
double rmse(const Dataset& data, const Trace& trace, int factor);
/// That of the binarised data, which no trace can beat.
double least_rmse(const Dataset& data, int factor);

}  // namespace boolfit
