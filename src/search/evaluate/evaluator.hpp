#pragma once

#include <memory>

#include "search/optimise/subtree.hpp"

namespace boolfit::search {

/// A network as each node's terms.
using Masks = std::vector<std::vector<Mask>>;

/// The solver's work() at which a search that starts now has used up FitOptions::max_work.
std::uint64_t work_deadline(const Subtree& subtree);

/// Finds the weights of a family's networks under one semantics.
///
/// A search leaves two things: a scenario, which every network that meets its demands follows too, and a
/// lower bound that rests on a few terms. Most networks of a family are settled by those of their neighbours.
class Evaluator {
 public:
  struct Solution {
    Weight weight = 0;
    double rmse = 0;
    Witness witness;
    std::vector<std::uint32_t> errors;  ///< Positions in Timeline::observations.
    std::vector<Fate> fates;
  };
  struct Verdict {
    std::shared_ptr<const Solution> best;
    Weight bound = 0;

    bool proved() const { return best && best->weight == bound; }
  };

  /// The two instances differ only in their timelines.
  Evaluator(const Instance& strict, const Instance& lenient) : strict_(strict), lenient_(lenient) {}

  /// What is known without a search.
  Verdict recall(const Masks& network);
  /// Goes on from recall(). Once the weight is known to pass `rival`, the work comes out of `allowance`.
  Verdict weigh(const Masks& network, Verdict known, Weight rival, std::uint64_t& allowance);
  /// The first step that the network cannot make if it is to contradict no more than `solution` does.
  std::optional<Obstacle> obstacle(const Masks& network, const Solution& solution);

 private:
  /// A node has a term or, if that is 0, any function; or it has not.
  struct Condition {
    NodeTerm term;
    bool used;
  };
  /// What is known of all networks that meet the demands and conditions, both sorted by node.
  struct CacheEntry {
    std::vector<Demand> demands;
    std::vector<Condition> conditions;
    std::shared_ptr<const Solution> solution;
    Weight bound = 0;
    std::optional<Obstacle> obstacle;
    std::vector<std::uint32_t> errors;  // That the obstacle was found for.
    std::vector<Fate> fates;
  };

  bool applies(const CacheEntry& entry, Node node, const std::vector<Mask>& function) const;
  const boost::dynamic_bitset<std::uint64_t>& entries_for(const Masks& network);
  Subtree& subtree(bool strict);
  std::shared_ptr<const Solution> learn_solution(Subtree& subtree);
  CacheEntry& learn_premises(const Subtree& subtree, Lits premises);

  const Instance &strict_, &lenient_;
  std::unique_ptr<Subtree> subtrees_[2];
  std::uint64_t uses_[2] = {};
  std::vector<CacheEntry> cache_;
  std::vector<std::map<std::vector<Mask>, boost::dynamic_bitset<std::uint64_t>>> applicable_;  // By node.
  boost::dynamic_bitset<std::uint64_t> found_;
};

}  // namespace boolfit::search
