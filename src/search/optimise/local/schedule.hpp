#pragma once

#include "search/instance/instance.hpp"

namespace boolfit::search {

/// One bit for each of 64 experiments.
using Lanes = std::uint64_t;

/// The data as the simulator reads them. Time is a row of sweeps, in each of which every node may be updated
/// once. Sweep 0 holds the starting values. Under the start rule the untreated network then comes to rest,
/// there are a few sweeps for each step between two time points, and under the end rule some more to settle.
///
/// A node's row has `words` words for each sweep, or for each time point.
struct Schedule {
  static constexpr std::size_t resting_sweeps = 4, step_sweeps = 3, settling_sweeps = 5;

  explicit Schedule(const Instance& instance);
  /// The words of all nodes' sweeps, without making them.
  static std::size_t words_for(const Problem& problem, const Space& space);

  std::size_t sweep_of(std::size_t point) const { return time_zero + step_sweeps * point; }
  std::size_t row() const { return sweeps * words; }

  struct Readout {
    std::vector<Lanes> measured, reads, resting;  ///< By point.
    std::vector<Lanes> rests_on;                  ///< What the resting measurements read.
    std::vector<std::int32_t> payments;           ///< By point and lane.
  };
  /// By sweep: where a clamp, or a control node's data, gives the value.
  struct Forcing {
    std::vector<Lanes> on, off;
  };
  /// By sweep: where an update may raise or lower the node. Holding it back is what fits a trace to the data.
  struct Plan {
    std::vector<Lanes> rise, fall;
  };

  std::size_t words, points, time_zero, sweeps;
  std::vector<Readout> readouts;  ///< By node; empty if nothing is measured.
  std::vector<Forcing> forcings;  ///< By node; empty if it is never forced.
  std::vector<Plan> plans;        ///< By node: measured ones follow their data, the others their function.
  std::vector<std::vector<Lanes>> first_values;  ///< By node: sweep 0, as measured.
  std::vector<std::vector<Lanes>> own_starts;  ///< By node: where that is not shared with other experiments.
  std::vector<std::size_t> lengths;            ///< By experiment, its points.

 private:
  void add_measurements(const Instance& instance);
  void add_forcing(const Instance& instance, Node node);
  void add_plan(const Instance& instance, Node node);
  void choose_start(const Instance& instance, Node node);
};

}  // namespace boolfit::search
