#pragma once

#include <limits>

#include "boolfit/dynamics/closure.hpp"
#include "boolfit/search/fit.hpp"
#include "search/instance/space.hpp"

namespace boolfit::search {

/// Which measurements a trace may contradict. The fewer, the more points repeat the one before and are
/// dropped. Under a rest rule it is always `all`.
enum class Leniency { none, outside_long_runs, all };

/// The experiments' time points in one row. A step goes by the number of the point that it starts from.
struct Timeline {
  Timeline(const Problem& problem, const Space& space, const FitOptions& options, Leniency leniency);

  struct Point {
    std::uint32_t experiment, index;
    bool first, last;
    bool repeats;  ///< It reads just as the point before, which is not the first.
  };
  enum class Role : std::uint8_t { hidden, measured, firm, clamped, control };
  struct Cell {
    Role role = Role::hidden;
    bool value = false;

    friend bool operator==(Cell, Cell) = default;
  };
  struct Observation {
    Literal reads;
    std::uint32_t point;
    Weight payment;
    std::optional<std::uint32_t> plateau;  ///< If it rests.
  };
  /// A readout's resting measurements in one experiment.
  struct Plateau {
    Literal reads;
    std::uint32_t point;  ///< The experiment's unmeasured last one.
  };

  std::size_t index(Node node, std::uint32_t point) const { return node * points.size() + point; }
  Cell cell(Node node, std::uint32_t point) const { return cells[index(node, point)]; }
  /// Whether the node has the starting value that all experiments share.
  bool shares_start(Node node, std::uint32_t point) const {
    const Role role = cell(node, point).role;
    return points[point].first && (role == Role::hidden || (role == Role::measured && starts_at_rest(rest)));
  }

  /// A trace that contradicts a firm measurement weighs at least this, or some other trace is better.
  Weight firm_weight = std::numeric_limits<Weight>::max();
  Rest rest;
  std::vector<Literal> resting_inputs;  ///< Under the start rule.
  std::vector<Plateau> plateaus;
  /// Under the end rule each experiment has one more, in which nothing is measured.
  std::vector<Point> points;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> spans;  ///< Each experiment's first and last point.
  std::vector<Cell> cells;
  MetaStates moves;  ///< The steps in which any network could give a node each value.
  std::vector<Observation>
      observations;  ///< Those that may be contradicted, by the node's rank, then by point.

 private:
  void find_plateaus();
};

}  // namespace boolfit::search
