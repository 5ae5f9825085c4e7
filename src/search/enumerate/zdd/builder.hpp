#pragma once

#include <atomic>
#include <map>

#include "search/enumerate/zdd/zdd.hpp"

namespace boolfit::search {

/// The algebra of decision diagrams (Minato 1993), with shared vertices and remembered results.
class ZddBuilder {
 public:
  using Ref = Zdd::Ref;
  /// A term's place in the order.
  using Key = std::uint64_t;

  /// Thrown from any operation that goes on long after `cancel` is set, or outgrows `most_bytes`. The builder
  /// is then of no more use.
  struct Interrupted : std::exception {};

  explicit ZddBuilder(const Space& space, const std::atomic<bool>* cancel = nullptr,
                      std::uint64_t most_bytes = ~std::uint64_t{0});

  Key key(NodeTerm term);
  /// `key` must come before every term of the two sets.
  Ref make(Key key, Ref without, Ref with);
  Ref add(const Family& family);
  /// Every member of `first` joined with every member of `second`, whose terms all come later.
  Ref join(Ref first, Ref second);
  Ref unite(Ref a, Ref b);
  /// The members of `a` that contain no member of `b`.
  Ref without_supersets(Ref a, Ref b);
  /// The members that contain no other.
  Ref minimal(Ref a);
  /// The members with at most `size` literals.
  Ref bounded(Ref a, std::uint32_t size);

  std::size_t vertex_count() const { return vertices_.size(); }
  std::size_t capacity() const { return most_vertices_; }
  /// Drops every vertex that `roots` do not need, and updates them.
  void keep_only(std::span<Ref* const> roots);
  Zdd zdd(Ref root) const;

 private:
  struct Vertex {
    Key key;
    Ref without, with;
  };
  enum Operation : std::uint32_t { no_operation, joining, uniting, dropping, minimising, bounding };
  struct Memo {
    Operation operation = no_operation;
    Ref a = 0, b = 0, result = 0;
  };

  template <class Compute>
  Ref remembered(Operation operation, Ref a, Ref b, const Compute& compute);
  Ref& slot(const Vertex& vertex);
  void rebuild_tables();
  std::vector<Ref> reachable(std::span<Ref* const> roots) const;

  const Space& space_;
  const std::atomic<bool>* cancel_;
  std::uint64_t most_vertices_;
  std::int64_t grace_ = 1 << 20;  // Steps left after that.
  std::map<NodeTerm, Key> keys_;
  std::vector<NodeTerm> terms_;  // By the low half of the key.
  std::vector<Vertex> vertices_;
  std::vector<Ref> table_;
  std::vector<Memo> memos_;
};

}  // namespace boolfit::search
