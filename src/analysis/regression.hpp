#pragma once

#include <map>

#include "boolfit/model/problem.hpp"

namespace boolfit {

/// Forecasts of one readout that know no network, only which treatments each experiment had.
class Regression {
 public:
  /// One experiment's values, by the time since its start.
  struct Series {
    const Experiment* experiment;
    std::vector<std::pair<double, double>> values;

    /// Interpolated, and level beyond the ends.
    double at(double time) const;
  };

  /// The readout's series in the experiments that measure it and do not clamp it. They refer to `data`.
  static std::vector<Series> series_of(const Dataset& data, Node readout);

  /// `series` must not be empty.
  Regression(std::vector<Series> series, const std::vector<Node>& stimuli);

  struct Guesses {
    double mean;    ///< Of all experiments at that time.
    double ridge;   ///< By ridge regression on the treatments, with a penalty of 1.
    double loose;   ///< The same with little penalty.
    double level;   ///< The mean of all later times, or for time 0 of that time.
    double smooth;  ///< `mean`, with the effects that the treatments have around that time.
  };
  Guesses guess(const Experiment& condition, double time);

 private:
  /// Each guess as a sum: a constant, and an effect for each of `treatments_` that is applied.
  struct Fitted {
    Guesses constant{};
    std::vector<Guesses> effects;
  };
  const Fitted& fitted_at(double time);

  std::vector<Series> series_;
  double level_ = 0;
  std::vector<Literal> treatments_;
  std::vector<double> centre_;  ///< By treatment, the share of experiments that apply it.
  /// By experiment and treatment, what turns values into effects under each penalty.
  std::vector<double> ridge_, loose_;
  std::map<double, Fitted> fitted_;
};

}  // namespace boolfit
