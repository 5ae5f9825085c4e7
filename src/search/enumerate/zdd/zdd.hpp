#pragma once

#include <functional>
#include <random>

#include "boolfit/search/identify.hpp"
#include "search/instance/space.hpp"

namespace boolfit::search {

/// A set of networks as a zero-suppressed decision diagram: a member is the terms taken on a way to `end`.
/// A node's terms are adjacent in the diagram's order.
struct Zdd {
  using Ref = std::uint32_t;
  static constexpr Ref none = 0, end = 1;
  struct Vertex {
    std::uint32_t term = 0;
    Ref without = none, with = none;
  };
  using TermSet = std::vector<char>;  ///< By position in `terms`.

  /// Close enough to steer by.
  double count() const;
  Census census(const Space& space) const;
  /// The members that have no other terms than `allowed`.
  Zdd restricted(const TermSet& allowed) const;
  /// The members whose terms' `shares` add up to `remainder`, modulo `modulus`.
  Zdd part(const std::vector<unsigned>& shares, unsigned modulus, unsigned remainder) const;
  /// Adds the terms of a member that has fewest outside `known`, but some. Returns false if none has.
  bool grow(TermSet& known) const;

  /// At most `limit` members; 0: all.
  Family first(const Space& space, std::size_t limit) const;
  /// That many members, drawn uniformly without repeats.
  Family sample(const Space& space, std::size_t size, std::mt19937_64& random) const;

  std::vector<NodeTerm> terms;      ///< In the diagram's order.
  std::vector<Vertex> vertices{2};  ///< Each after its successors.
  Ref root = none;

 private:
  template <class Count>
  std::vector<Count> counts() const;
  Family empty_family(const Space& space) const;
  Ref add(std::uint32_t term, Ref without, Ref with);
};

}  // namespace boolfit::search
