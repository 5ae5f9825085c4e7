#pragma once

#include <mutex>

#include "search/encoding/names.hpp"
#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// Passes nogoods between copies of one subtree. They travel under the names of their literals.
class Exchange {
 public:
  /// What one copy knows of the exchange. It is copied along with the subtree.
  class Member {
    friend Exchange;

    NameTable::Numbering numbering_;
    std::size_t read_ = 0;
  };

  /// All copies descend from `original` as it is now.
  explicit Exchange(const Subtree& original) : names_(original.encoding) {}

  /// Hands in the subtree's new nogoods, and gives it those of the others.
  void trade(Subtree& subtree, Member& member);

 private:
  std::mutex mutex_;
  NameTable names_;
  cdcl::Nogoods nogoods_;
  std::size_t dropped_ = 0;
};

}  // namespace boolfit::search
