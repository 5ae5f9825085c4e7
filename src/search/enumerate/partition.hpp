#pragma once

#include "search/enumerate/zdd/zdd.hpp"
#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// Answers to some questions, which mark out a part of the search.
using Cube = std::vector<std::pair<Branch, bool>>;

/// Deals networks out to shards by which of a few terms they have. Only the problem decides those pivots, so
/// shards agree without contact.
class Partition {
 public:
  Partition(const Space& space, Shard shard);

  /// Cubes that hold this shard's networks and, with `subsets`, all that they contain.
  std::vector<Cube> cubes(bool subsets) const;
  Zdd own(const Zdd& networks) const;

 private:
  Shard shard_;
  std::vector<NodeTerm> pivots_;
  std::vector<unsigned> shares_;  // Those of a network's pivots add up to its shard.
};

}  // namespace boolfit::search
