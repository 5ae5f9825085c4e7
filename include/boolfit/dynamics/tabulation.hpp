#pragma once

#include <map>
#include <memory>

#include "boolfit/dynamics/reachability.hpp"
#include "boolfit/model/problem.hpp"
#include "boolfit/model/semantics.hpp"
#include "boolfit/model/witness.hpp"

namespace boolfit {

class Landscape;

/// Exact weights of small networks, by dynamic programming over their packed states.
///
/// Experiments share only the hidden starting values, so each has a table of its least payment by start.
/// Networks that differ only in what an experiment's clamps hide share that table.
class Tabulator {
 public:
  /// `semantics` is any but `permissive`.
  Tabulator(const Problem& problem, Semantics semantics, int factor, const ReachabilityLimits& limits);
  /// For another thread. The two share their tables.
  Tabulator(const Tabulator& other);
  ~Tabulator();

  /// Lets each node that `data` measures at an experiment's start begin as that experiment likes.
  void start_as(const Dataset& data);

  struct Result {
    Weight weight = 0;
    double rmse = 0;
    /// Where the start that gets furthest is stopped, if the trace is to match all that `rival` matches.
    std::optional<Obstacle> obstacle;
    std::optional<Witness> witness;
  };
  /// Empty if too many nodes lead to the readouts, the limits are passed, or the problem has control nodes or
  /// a rest rule.
  std::optional<Result> weigh(const Network& network, const std::shared_ptr<const Trace>& rival,
                              bool with_witness);

 private:
  struct alignas(8) Costs {
    std::int32_t payment = -1, missed_points = -1;
  };
  struct View;
  struct Tables;

  Result tabulate(const Network& network, bool with_witness);
  bool look_at(const Network& network, std::size_t experiment);
  void excuse(const Trace& rival);
  Costs costs(View& view, std::uint32_t start);
  std::pair<std::int64_t, std::uint32_t> best_start(std::int32_t Costs::* field);
  Landscape& landscape(View& view);
  Witness witness(const Network& network, std::uint32_t start);

  const Problem& problem_;
  Semantics semantics_;
  int factor_;
  std::size_t most_nodes_;
  std::int32_t scale_ = 1;  // A payment's unit. The remainder counts contradicted ones, which the RMSE needs.
  std::size_t measurement_count_ = 0;
  double least_rmse_;
  std::shared_ptr<const Trace> rival_;
  std::vector<View> views_;
  std::vector<std::size_t> order_;  // Of experiments, the dearest first.
  std::vector<Node> hidden_;        // A start has one bit for each.
  std::shared_ptr<Tables> tables_;
};

}  // namespace boolfit
