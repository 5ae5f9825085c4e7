#pragma once

#include <array>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {

/// Numbers for variables that are the same in all copies of one encoding, although each copy makes its
/// variables in its own order. A variable is named after what it stands for.
class NameTable {
 public:
  /// One copy's variables.
  struct Numbering {
    std::vector<std::uint32_t> ids;  ///< By variable; 0 if it has no name.
    std::vector<Lit> literals;       ///< By id; `yes` if this copy has not made it.
  };

  /// All copies descend from `original` as it is now.
  explicit NameTable(const Encoding& original) : inherited_(original.solver.literal_count() / 2) {}

  /// Adds the variables that the copy has made since the last call.
  void update(const Encoding& copy, Numbering& numbering);

  using Name = std::array<std::uint64_t, 3>;

 private:
  std::uint32_t inherited_;
  std::unordered_map<Name, std::uint32_t, boost::hash<Name>> ids_;
};

}  // namespace boolfit::search
