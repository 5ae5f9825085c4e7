#pragma once

#include "search/sweeper.hpp"

namespace boolfit::search {

/// Finds a forest's networks box by box, until none is left that is not in a box or contains a member of one.
///
/// A member is proved minimal once that holds for all networks made of some of its terms. So a family that is
/// too large to finish is searched within a growing set of terms, and each round leaves only proved members.
/// Some terms let in networks that are very hard to refute, and those are put off while others will do.
class Enumerator {
 public:
  /// Stops early once `wanted` networks are proved; 0: never.
  Enumerator(const Space& space, BoxKind kind, std::optional<std::size_t> most_size, Shard shard,
             std::size_t wanted, Progress progress, Crew& crew);

  struct Result {
    Diagram networks;  ///< All are proved members.
    bool complete = false;
  };
  /// `incumbent` is where to look first. For `smallest` boxes it must be a member.
  Result run(Forest forest, const std::vector<NodeTerm>& incumbent);
  std::size_t box_count() const { return collection_.box_count(); }

 private:
  bool enumerate(Forest forest, const std::vector<NodeTerm>& incumbent);
  void seed(Forest& forest, const std::vector<NodeTerm>& incumbent);
  std::vector<NodeTerm> next_terms() const;
  void prove_more(Sweeper& sweeper);
  void update_candidates();
  void close_universe();
  bool satisfied() const { return progress_.found >= enough_; }

  Crew& crew_;
  Collection collection_;
  Partition partition_;
  double enough_;
  Progress progress_;
  std::vector<NodeTerm> universe_, shunned_;  // Sorted.
  std::uint64_t patience_, spent_ = 0;        // Slices: for any round, and in those that ended.
  bool wary_ = false;                         // A round has been given up.
  Diagram candidates_, proved_;
};

}  // namespace boolfit::search
