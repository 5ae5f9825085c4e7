#pragma once

#include <array>

#include "analysis/committee.hpp"
#include "analysis/regression.hpp"

namespace boolfit {

/// The ways to forecast one value. The first half builds on the networks' forecast and regresses what that
/// misses; the second half regresses the data themselves. Each comes plain and, next to it, anchored: shifted
/// so as to meet the value measured at time 0. The very first is the networks alone.
inline constexpr std::size_t way_count = 24;
using Ways = std::array<double, way_count>;

/// Forecasts a plan in every way, from one committee and its data.
class Advisers {
 public:
  /// Keeps references to both.
  Advisers(const kinetics::Committee& committee, const Dataset& plan, const std::atomic<bool>* cancel);

  struct Advice {
    Ways ways;
    double variance;  ///< Among the networks.
    bool anchored;    ///< Otherwise the anchored ways are the plain ones.
  };
  Advice advise(std::size_t experiment, std::size_t point, std::size_t readout);

 private:
  void weigh_starts(const Dataset& data);

  const Dataset& plan_;
  /// By experiment, the share of its departure from the usual time 0 that is beyond any noise, and so is kept
  /// even by the plain ways.
  std::vector<double> excess_;
  kinetics::Votes votes_;
  /// By readout of the plan: on what the networks miss, and on the data. Empty if it was never measured.
  std::vector<std::vector<Regression>> regressions_;
};

/// A mixture of the ways, and the width of its intervals, as conditions that were left out call for.
class Blend {
 public:
  /// One measurement that was left out.
  struct Trial {
    Node readout;
    Advisers::Advice advice;
    double value;
  };

  /// The experiments that a blend is for.
  struct Purpose {
    bool anchored;  ///< They have a measurement at time 0.
    bool untried;   ///< They have a treatment that the data lack.
  };

  /// `noise` stands in where there are no trials.
  Blend(const std::vector<Trial>& trials, std::size_t experiments, Purpose purpose, double noise);

  Estimate estimate(Node readout, const Advisers::Advice& advice) const;
  /// The weight of the ways that build on the networks.
  double trust(Node readout) const { return mixture_of(readout).trust(); }

 private:
  struct Mixture {
    Ways weights{1};
    double squared_error = 0;

    double trust() const;
  };

  const Mixture& mixture_of(Node readout) const;

  std::map<Node, Mixture> mixtures_;
  Mixture otherwise_;
  double width_ = 1.645;  ///< Half of an interval, in standard deviations.
};

}  // namespace boolfit
