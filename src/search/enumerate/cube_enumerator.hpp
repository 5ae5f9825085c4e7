#pragma once

#include "search/enumerate/collection.hpp"
#include "search/enumerate/minimality.hpp"
#include "search/enumerate/partition.hpp"
#include "search/optimise/exchange.hpp"

namespace boolfit::search {

/// Collects the boxes in some cubes of a forest. A thread with nothing to do takes half of another's cubes,
/// or half of its last one. Copies of one subtree share every box and their best nogoods.
class CubeEnumerator {
 public:
  CubeEnumerator(Forest forest, const std::vector<Cube>& cubes, Collection& collection, Context& context,
                 const Progress& progress);

  /// Goes on where it stopped. Returns true once nothing is left, and false after so many more boxes.
  bool sweep(std::size_t boxes);
  /// Leaves nothing that is made of these terms alone. Returns false if it is cancelled, or after so many
  /// slices.
  bool exhaust(const std::vector<NodeTerm>& terms, std::uint64_t slices);
  /// The slices of work that all threads have done.
  std::uint64_t slices() const { return slices_; }

 private:
  struct Searcher {
    std::unique_ptr<Subtree> subtree;
    std::shared_ptr<Exchange> exchange;  // The same for all that search one tree.
    Exchange::Member member;
    BoxBlocker blocker;
    std::size_t blocked = 0;
  };
  struct Worker : Searcher {
    explicit Worker(Searcher searcher) : Searcher(std::move(searcher)) {}

    std::vector<Cube> cubes;  // The last is being searched.
    bool busy = false;
  };

  bool run();
  void start(Worker& worker);
  void work(Worker& worker);
  bool search_cube(Worker& worker, const std::vector<Lit>& exclusions);
  void collect(Subtree& subtree);
  void share(Worker& worker);

  Collection& collection_;
  Context& context_;
  const Progress& progress_;

  const std::vector<NodeTerm>* active_terms_ = nullptr;
  std::size_t most_boxes_ = 0;
  std::uint64_t most_slices_ = 0;
  std::atomic<std::uint64_t> slices_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace boolfit::search
