#pragma once

#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// The functions that one node may have in a box: those made of `terms` that have one of each cover.
struct Side {
  Node node = 0;
  std::vector<Mask> terms;
  std::vector<std::uint64_t> covers;  ///< Sets of positions in `terms`.
  std::vector<Mask> fixed;            ///< Further terms, which all the functions have.
  std::uint32_t most_literals = ~0U;

  friend auto operator<=>(const Side&, const Side&) = default;
};

/// A product of functions, node by node in the order of ranks. All its networks fit and are controllable,
/// because they follow one scenario and are reached from the stimuli in one order.
using Box = std::vector<Side>;

enum class BoxKind {
  /// For minimal networks. A network that has one term of each cover contains a member, whatever else it has.
  minimal,
  /// The same, where the solution is known to have the least size, so that each function has too.
  smallest,
  /// All members use the same edges, and so are admissible together.
  whole,
};

/// A box around the model in hand.
Box box_around(Subtree& subtree, BoxKind kind);
/// The box of one network.
Box box_of(const Space& space, std::vector<NodeTerm> network);
/// Whether a scenario says all that a network must do, so that box_around() is more than box_of().
bool has_boxes(const Instance& instance);

/// Rules boxes out in one subtree; for minimal networks, together with all that contain a member.
class BoxBlocker {
 public:
  /// The sides must stay where they are while this lives.
  void block(Subtree& subtree, std::span<const Side* const> box, BoxKind kind);

 private:
  Lit covered(Subtree& subtree, const Side& side, std::uint64_t cover);

  std::unordered_map<const Side*, std::vector<Lit>> escapes_;
  std::map<std::vector<Lit>, Lit> covers_;
};

}  // namespace boolfit::search
