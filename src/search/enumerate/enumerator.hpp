#pragma once

#include "search/enumerate/cube_enumerator.hpp"

namespace boolfit::search {

/// Finds a forest's networks box by box, until none is left that is not in a box or contains a member of one.
///
/// A member is proved minimal once that holds for all networks made of some of its terms. So a family that is
/// too large to finish is searched within a growing set of active terms, and each round leaves only proved
/// members. Some terms let in networks that are very hard to refute, and those are deferred while others will
/// do.
class Enumerator {
 public:
  /// Stops early once `wanted` networks are proved; 0: never.
  Enumerator(const Instance& instance, BoxKind kind, std::optional<std::size_t> most_size, Shard shard,
             std::size_t wanted, Progress progress, Context& context);

  struct Result {
    Zdd networks;  ///< All are proved members.
    bool complete = false;
  };
  /// `incumbent` is where to look first. For `smallest` boxes it must be a member.
  Result run(Forest forest, const std::vector<NodeTerm>& incumbent);

 private:
  bool enumerate(Forest forest, const std::vector<NodeTerm>& incumbent);
  void seed(Forest& forest, const std::vector<NodeTerm>& incumbent);
  std::vector<NodeTerm> next_terms() const;
  void prove_more(CubeEnumerator& cubes);
  void update_candidates();
  void accept_active_candidates();
  std::size_t box_count() const { return collection_.box_count(); }
  bool satisfied() const { return progress_.found >= enough_; }

  const Instance& instance_;
  Context& context_;
  Collection collection_;
  Partition partition_;
  double enough_;
  Progress progress_;
  std::vector<NodeTerm> active_terms_, deferred_terms_;  // Sorted.
  std::uint64_t patience_, spent_ = 0;                   // Slices: for any round, and in those that ended.
  bool wary_ = false;                                    // A round has been given up.
  Zdd candidates_, proved_;
};

}  // namespace boolfit::search
