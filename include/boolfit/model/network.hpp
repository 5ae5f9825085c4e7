#pragma once

#include <boost/dynamic_bitset.hpp>
#include <string>
#include <vector>

#include "boolfit/model/pkn.hpp"

namespace boolfit {

/// One bit a node.
using State = boost::dynamic_bitset<std::uint64_t>;

/// A conjunction of one or more literals, sorted.
using Term = std::vector<Literal>;
/// A disjunction of terms, sorted. A node with no term keeps its value.
using Function = std::vector<Term>;

struct Network {
  std::vector<Function> functions;  ///< By node.

  /// The number of literals, summed over terms.
  std::size_t size() const;
  /// The value that an update gives to `node` in `state`.
  bool next(Node node, const State& state) const;

  friend bool operator==(const Network&, const Network&) = default;
};

/// For people: `a & !b | c`.
std::string formula(const Function& function, const Pkn& pkn);

}  // namespace boolfit
