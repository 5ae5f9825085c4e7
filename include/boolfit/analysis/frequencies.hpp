#pragma once

#include "boolfit/model/family.hpp"

namespace boolfit {

/// One of a node's functions, which may be empty, and the networks that give it that function.
struct Alternative {
  Function function;
  std::size_t networks = 0;
};

/// Two terms that no network has together, the commoner first.
struct Exclusion {
  TermId first = 0, second = 0;
};

struct Frequencies {
  std::size_t networks = 0;
  std::vector<std::size_t> terms;                   ///< By term: the networks that have it.
  std::vector<std::vector<Alternative>> functions;  ///< By node, the commonest first.
  /// Those with the largest product of shares, in that order. Only the `max_compared_terms` commonest of the
  /// optional terms are compared.
  std::vector<Exclusion> exclusions;
  bool all_exclusions = true;

  double share(std::size_t count) const { return static_cast<double>(count) / static_cast<double>(networks); }
};

inline constexpr std::size_t max_compared_terms = 2000, max_exclusions = 10'000;

Frequencies frequencies(const Family& family);

}  // namespace boolfit
