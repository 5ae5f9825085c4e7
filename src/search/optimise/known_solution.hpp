#pragma once

#include "search/encoding/names.hpp"
#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// Finds unsound clauses, by following a network that is known to be best: no clause may exclude it, unless a
/// split has put it in another subtree. It is copied along with the subtree that it follows.
class KnownSolution {
 public:
  /// Empty if the subtree lacks the network, or its score there is above `most`.
  static std::optional<KnownSolution> find(const Subtree& subtree, const Network& network, Weight most);

  /// Whether the literal is false in the known model. It may be neither true nor false.
  bool denies(const Subtree& subtree, Lit lit);
  /// Throws std::logic_error if the known model denies each literal.
  void check(const Subtree& subtree, Lits clause);

 private:
  explicit KnownSolution(const Subtree& subtree) : names_(subtree.encoding) {}

  NameTable names_;
  NameTable::Numbering numbering_;
  std::vector<bool> false_literals_;  // By code, with ids for variables.
};

}  // namespace boolfit::search
