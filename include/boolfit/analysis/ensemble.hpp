#pragma once

#include "boolfit/model/error.hpp"
#include "boolfit/search/fit.hpp"

namespace boolfit {

inline void throw_if_cancelled(const FitOptions& options) { throw_if_cancelled(options.cancel); }

/// Networks that are ready to run under new conditions.
struct Ensemble {
  Family networks;
  std::vector<std::size_t> rows;  ///< Of each network, in the family that it was drawn from.
  /// Of each network, the resting state of its best fit. Without the start rule, every node's commonest value
  /// at time 0 of that fit, where it is not clamped.
  std::vector<State> starts;
  Rest rest = Rest::none;  ///< The rules that they were fitted under.
  Weight least_score = 0, greatest_score = 0;
  std::size_t undecided = 0;  ///< Networks whose best fit was not found: they start as in the permissive one.
};

/// Fits the family, or a seeded sample of `most` networks if it has more (0: all). Networks that break a
/// steady-state constraint or have no resting state are left out. A fit gets `short_work` at most. Throws
/// InputError if none is left.
Ensemble make_ensemble(const Problem& problem, const Family& family, std::size_t most,
                       const FitOptions& options);

/// The smallest of the networks of least score, and its best fit.
struct ClosestFit {
  std::size_t row = 0;
  Weight weight = 0, score = 0;
  Witness witness;
  std::size_t fitted = 0, undecided = 0;
  std::vector<std::size_t> ties;  ///< The rows of the fitted networks of this score, its own included.
  Weight bound = 0;  ///< No fitted network scores less. Below `score` if an undecided one may be better.
};

/// Fits the smallest network, and a seeded sample that makes `most` in all. Empty if no weight was decided.
std::optional<ClosestFit> best_fit(const Problem& problem, const Family& family, std::size_t most,
                                   const FitOptions& options);

/// The sorted names of the nodes that `network` uses, that are neither measured nor stimuli, and that are on
/// in `state`. Nothing if it uses no such node, on or off.
std::optional<std::vector<std::string>> unmeasured_nodes_on(const Problem& problem, const Network& network,
                                                            const State& state);

}  // namespace boolfit
