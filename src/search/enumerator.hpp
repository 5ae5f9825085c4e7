#pragma once

#include "search/collection.hpp"
#include "search/optimiser.hpp"

namespace boolfit::search {

/// Finds a forest's networks box by box, until none is left that is not in a box or contains a member of one.
///
/// A member is proved minimal once that holds for all networks made of some of its terms. So a family that is
/// too large to finish is searched within a growing set of terms, and each round leaves only proved members.
class Enumerator {
 public:
  Enumerator(Forest forest, BoxKind kind, std::optional<std::size_t> most_size, Shard shard, Crew& crew);

  struct Result {
    Diagram networks;  ///< All are proved members.
    bool complete = false;
  };
  /// Stops early once `wanted` networks are proved; 0: never.
  Result run(std::size_t wanted, Progress progress);
  std::size_t box_count() const { return collection_.box_count(); }

 private:
  struct Worker {
    explicit Worker(Subtree&& own) : subtree(std::move(own)) {}

    Subtree subtree;
    BoxBlocker blocker;
    std::size_t blocked = 0, universe = 0;
    std::vector<Lit> exclusions;
  };
  struct Quota {
    std::size_t boxes = std::numeric_limits<std::size_t>::max();
    bool minimal = false;  // Find only minimal networks, which costs more each.
  };

  using Cube = std::vector<std::pair<Branch, bool>>;

  /// Each returns true if nothing is left within the universe.
  bool sweep(Quota quota);
  bool sweep_cube(const Cube& cube, Quota quota);
  void explore(std::size_t tree, std::unique_ptr<Worker> worker, Cube cube);
  std::unique_ptr<Worker> spare_worker(std::size_t tree, const Worker& busy);
  void catch_up(Worker& worker);
  void set_universe(std::optional<std::vector<NodeTerm>> terms);
  Diagram own(const Diagram& networks) const;

  const Space& space_;
  BoxKind kind_;
  Shard shard_;
  Crew& crew_;
  Collection collection_;
  Progress progress_;
  std::vector<NodeTerm> pivots_;  // They decide a network's shard.

  std::optional<std::vector<NodeTerm>> universe_;
  std::size_t universe_version_ = 0;
  Quota quota_;
  std::atomic<bool> unfinished_ = false, shared_ = false;
  std::mutex mutex_;
  std::vector<std::vector<std::unique_ptr<Worker>>> resting_;  // By tree.
};

}  // namespace boolfit::search
