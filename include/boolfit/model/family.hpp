#pragma once

#include <map>
#include <span>
#include <vector>

#include "boolfit/model/network.hpp"

namespace boolfit {

/// A term of one node's function: a column of a networks file.
struct TargetTerm {
  Node target = 0;
  Term term;

  friend auto operator<=>(const TargetTerm&, const TargetTerm&) = default;
};

/// caspo's spelling, `target<-a+!b`, with the literals sorted by name.
std::string term_name(const TargetTerm& term, const Pkn& pkn);

using TermId = std::uint32_t;

/// A list of networks that share one table of terms.
class Family {
 public:
  explicit Family(Node node_count = 0) : node_count_(node_count) {}

  /// Returns the term's position in the table, adding it if it is new.
  TermId add_term(const TargetTerm& term);
  /// `terms` must be ascending.
  void add(std::span<const TermId> terms);
  void add(const Network& network);

  std::size_t size() const { return ends_.size() - 1; }
  bool empty() const { return size() == 0; }
  Node node_count() const { return node_count_; }
  const std::vector<TargetTerm>& terms() const { return terms_; }
  /// The terms of one network, ascending.
  std::span<const TermId> row(std::size_t index) const {
    return {cells_.data() + ends_[index], cells_.data() + ends_[index + 1]};
  }
  Network network(std::size_t index) const;
  std::size_t network_size(std::size_t index) const;

  /// The given networks in the given order, with only the terms that they use.
  Family select(std::span<const std::size_t> indices) const;
  /// The canonical form: used terms ordered by name, networks by size and then by their terms, no repeats.
  Family canonical(const Pkn& pkn) const;

 private:
  Node node_count_;
  std::vector<TargetTerm> terms_;
  std::map<TargetTerm, TermId> ids_;
  std::vector<TermId> cells_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace boolfit
