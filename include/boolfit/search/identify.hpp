#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <string>
#include <utility>

#include "boolfit/search/fit.hpp"

namespace boolfit {

enum class FamilyKind { subset, mincard, all };

/// Which members of the family are listed.
enum class Selection {
  first,    ///< The first that the search meets.
  sample,   ///< Drawn uniformly, without repeats, after counting the family.
  diverse,  ///< As different from each other as the search can find.
};

/// Part `index` (from 0) of `count` disjoint parts.
struct Shard {
  unsigned index = 0, count = 1;
};

struct Progress {
  std::string phase;           ///< For people.
  std::optional<Weight> best;  ///< The least score found.
  Weight bound = 0;
  double found = 0;
};

struct IdentifyOptions : FitOptions {
  FamilyKind family = FamilyKind::subset;
  std::size_t limit = 100'000;  ///< The most networks to list; 0: all.
  Selection selection = Selection::first;
  bool count = false;  ///< Count the whole family, however few are listed.
  /// Search under `permissive`, then keep the networks that fit under `semantics` too.
  bool true_positives = false;
  Weight weight_tolerance = 0;  ///< On the score.
  std::size_t mincard_tolerance = 0;
  std::size_t max_clause_length = 0;  ///< 0: any.
  bool fully_controllable = true;
  std::optional<Weight> force_weight;  ///< Takes the place of the least score.
  std::optional<std::size_t> force_size;
  /// Search among these networks only: the admissible ones compete, and minimality is judged among them.
  const Family* candidates = nullptr;
  Shard shard;
  /// The budget of work: 1 is under a minute and a half, and 0 is no limit. The search gives up sooner once
  /// half of it has passed without a better network. On one thread that repeats exactly.
  double effort = 0;
  /// For testing the search: a network of the least score. The first clause that excludes it throws
  /// std::logic_error.
  const Network* known_solution = nullptr;
  /// Called often, by one thread at a time.
  std::function<void(const Progress&)> progress;
};

using BigCount = boost::multiprecision::cpp_int;

/// A family's size and how many of its members use each term and edge.
struct Census {
  BigCount networks;
  bool exact = false;  ///< Otherwise the figures are those of the members proved so far.
  std::vector<std::pair<TargetTerm, BigCount>> terms;
  std::vector<std::pair<TargetTerm, BigCount>> edges;  ///< Each as a term of one literal.
};

/// Of the `checked` networks of the permissive family, those listed are the true positives.
struct TruePositives {
  std::size_t checked = 0, undecided = 0;
};

struct Statistics {
  std::vector<std::pair<std::string, std::uint64_t>> counters;
  std::vector<std::pair<std::string, double>> seconds;  ///< By phase.
};

struct Identification {
  /// In canonical order. If `optimal` is false they are the best found, and may not be minimal.
  Family networks;
  /// The least score found, or `force_weight`. Empty if no network meets the constraints or none was found.
  std::optional<Weight> score;
  /// The part of `score` that the data pay, in the smallest listed network if all have that score.
  std::optional<Weight> weight;
  Weight bound = 0;      ///< No network has a lower score.
  bool optimal = false;  ///< The score, and for `mincard` the size, is proved least.
  /// False if the run was stopped before it had weighed its best network, which may then fit better than
  /// said.
  bool weighed = true;
  bool complete = false;  ///< The list is proved to be the whole family (of this shard).
  bool cut = false;       ///< The family has more members than `limit`, or may have.
  bool cancelled = false;
  bool out_of_effort = false;  ///< The budget ended the search, as `cancelled` says that the caller did.
  bool minimal = true;  ///< False if the list is only the best network found, which may contain another.
  std::size_t undecided = 0;     ///< Reachability checks that ran past their limits.
  std::optional<double> rmse;    ///< Of one best trace.
  std::optional<Census> census;  ///< With `count` or `sample`.
  std::optional<TruePositives> true_positives;
  Statistics statistics;
};

/// Finds the admissible networks that fit best. Throws InputError for a problem past the stated limits.
Identification identify(const Problem& problem, const IdentifyOptions& options);

}  // namespace boolfit
