#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "boolfit/model/family.hpp"
#include "boolfit/model/problem.hpp"
#include "boolfit/model/semantics.hpp"
#include "boolfit/model/witness.hpp"
#include "boolfit/search/tuning.hpp"

namespace boolfit {

/// How a network's weight is found.
struct FitOptions {
  Semantics semantics = Semantics::general;
  int factor = 100;
  /// One reachability search gives up, undecided, past either of these.
  std::uint64_t max_states = 20'000'000;
  std::uint64_t max_memory = std::uint64_t{1} << 30;  ///< Bytes.
  unsigned threads = 0;                               ///< 0: all cores.
  std::uint64_t seed = 0;

  /// Once this is true the work stops soon, and returns what it has. A signal handler may set it.
  const std::atomic<bool>* cancel = nullptr;
  /// For fit(): ask only whether each weight is at most this. A greater one may be left open, with no
  /// obstacle.
  std::optional<Weight> ceiling = std::nullopt;
  /// A network's score is its weight plus this for each literal; see default_size_price().
  Weight size_price = 0;
  Tuning tuning{};
  /// One search about a given network gives up, undecided, after so many propagations: checks that each keep
  /// to `max_states` can still follow one another without end. Permissive weights are always found.
  std::uint64_t max_work = 1'000'000'000;
};

/// A `max_work` of about a second, for a fit that is only a means to an end.
inline constexpr std::uint64_t short_work = 3'500'000;

struct Fit {
  /// Empty only if the work was cancelled, or the network breaks a steady-state constraint or has no
  /// resting state.
  std::optional<Weight> permissive_weight;
  /// Under the semantics asked for. Empty if undecided.
  std::optional<Weight> weight;
  /// A proved lower bound on `weight`: an undecided weight can still belong to a known false positive.
  Weight bound = 0;
  std::optional<Obstacle> obstacle;  ///< For a false positive.
  double rmse = 0;                   ///< Of the best trace found, if `weight` is known.

  bool true_positive() const { return weight && weight == permissive_weight; }
  bool false_positive() const { return permissive_weight && bound > *permissive_weight; }
};

/// Receives a network's position and its best trace. Calls come in any order, but one at a time.
using WitnessSink = std::function<void(std::size_t, const Witness&)>;

/// Finds the weight of each network, admissible or not, in parallel. The weights of large false positives
/// that cannot be the best share one allowance of work, which grows with `max_work`, unless there is a
/// sink.
std::vector<Fit> fit(const Problem& problem, const Family& networks, const FitOptions& options,
                     const WitnessSink& sink = {});

/// A measurement that best fits contradict.
struct Suspect {
  std::size_t experiment = 0, point = 0;
  Measurement measurement;
  bool always = false;     ///< Every best fit contradicts it, not only some.
  bool missed = false;     ///< The trace misses it in every best fit that contradicts it.
  bool unsettled = false;  ///< In some best fit the trace meets it, but the network would not stay there.
};

struct Suspects {
  std::vector<Suspect> measurements;  ///< By experiment, point and node.
  bool proved = true;                 ///< False if a check was undecided or the work was cancelled.
};

/// The measurements contradicted by the fits of at most `score` that any of `networks` has.
Suspects find_suspects(const Problem& problem, const Family& networks, Weight score,
                       const FitOptions& options);

}  // namespace boolfit
