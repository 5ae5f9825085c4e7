#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "search/enumerate/box.hpp"
#include "search/enumerate/zdd/builder.hpp"

namespace boolfit::search {

/// The boxes that all threads have found, and the networks in them.
class Collection {
 public:
  Collection(const Instance& instance, BoxKind kind, std::optional<std::size_t> most_size);

  BoxKind kind() const { return kind_; }
  void add(Box box);
  std::size_t box_count() const { return box_count_; }
  std::size_t garbage_collections() const { return collections_; }
  /// Blocks the boxes from number `next` on, and moves `next` past them.
  void block_new(Subtree& subtree, BoxBlocker& blocker, std::size_t& next);
  /// The members; unless the boxes are `whole`, those that contain no other. Not while others add boxes.
  const Zdd& networks();

 private:
  using Ref = Zdd::Ref;

  void absorb_boxes();
  Ref functions(const Side& side);
  Ref merge(Ref a, Ref b);

  const Space& space_;
  BoxKind kind_;
  std::optional<std::size_t> most_size_;

  std::mutex boxes_mutex_;
  std::set<Side> sides_;
  std::deque<std::vector<const Side*>> boxes_;
  std::atomic<std::size_t> box_count_ = 0;

  std::mutex builder_mutex_;
  ZddBuilder builder_;
  std::unordered_map<const Side*, Ref> functions_;
  std::vector<Ref> unions_;  // Of ever fewer boxes, so that most merges are of small sets.
  std::size_t absorbed_ = 0, shown_ = 0, vertex_limit_, collections_ = 0;
  Zdd networks_;
};

}  // namespace boolfit::search
