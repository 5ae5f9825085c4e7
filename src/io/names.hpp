#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "boolfit/io/source.hpp"
#include "boolfit/model/network.hpp"

namespace boolfit {

/// Finds the PKN's nodes by the names that other files give them. Refusals point to a line of `source`.
class NameIndex {
 public:
  NameIndex(const Pkn& pkn, const Source& source) : pkn_(pkn), source_(source) {}

  /// An exact match, or else the one in another letter case. Refuses if there are several of those.
  std::optional<Node> find(std::string_view name, std::size_t line);
  /// The same, but refuses an unknown name.
  Node require(std::string_view name, std::size_t line);
  /// Reads `a+!b`. Names may contain `+`: among several readings, the one along `target`'s edges wins.
  Term term(std::string_view text, Node target, std::size_t line);
  /// `nearest: a, b, c`.
  std::string nearest(std::string_view name) const;

 private:
  /// Not an optional, which in the loops of term() takes clang-tidy a quarter of a minute.
  bool read_literal(std::string_view text, std::size_t line, Literal& literal);
  /// Of any node's name, between `+` signs.
  std::size_t most_parts();

  const Pkn& pkn_;
  const Source& source_;
  std::unordered_map<std::string, std::vector<Node>> folded_;  // Built when first needed.
  std::optional<std::size_t> most_pluses_;
};

std::vector<std::string> names_of(const std::vector<Node>& nodes, const Pkn& pkn);

template <class Value>
void sort_unique(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

inline bool is_edge(const Pkn& pkn, Literal regulator, Node target) {
  return std::binary_search(pkn.regulators(target).begin(), pkn.regulators(target).end(), regulator);
}

}  // namespace boolfit
