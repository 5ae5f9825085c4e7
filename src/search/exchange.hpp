#pragma once

#include <boost/container_hash/hash.hpp>
#include <mutex>
#include <unordered_map>

#include "search/subtree.hpp"

namespace boolfit::search {

/// Passes nogoods between copies of one subtree. Each copy makes its literals in its own order, so a nogood
/// travels under names for what its literals stand for.
class Exchange {
 public:
  /// What one copy knows of the exchange. It is copied along with the subtree.
  class Member {
    friend Exchange;

    std::vector<std::uint32_t> ids_;  // By variable; 0 if it has no name.
    std::vector<Lit> literals_;       // By id; `yes` if this copy has not made it.
    std::size_t read_ = 0;
  };

  /// All copies descend from `original` as it is now.
  explicit Exchange(const Subtree& original) : inherited_(original.literal_count() / 2) {}

  /// Hands in the subtree's new nogoods, and gives it those of the others.
  void trade(Subtree& subtree, Member& member);

 private:
  void name_new_literals(const Subtree& subtree, Member& member);

  std::uint32_t inherited_;
  std::mutex mutex_;
  std::unordered_map<Name, std::uint32_t, boost::hash<Name>> ids_;
  Nogoods nogoods_;
  std::size_t dropped_ = 0;
};

}  // namespace boolfit::search
