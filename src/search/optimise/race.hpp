#pragma once

#include "search/context.hpp"
#include "search/optimise/exchange.hpp"

namespace boolfit::search {

/// Several threads at work on one subtree, each with a copy of its own.
///
/// Nearly all the time of a proof goes into a few hard cores, and splitting leaves those whole in one half.
/// So a runner that is ahead and stuck hands a copy of itself to the others. They all search for that core
/// and trade their nogoods, until one gets ahead again.
class Race {
 public:
  class Runner {
   public:
    /// Number 0 owns the subtree, and is given the result.
    explicit Runner(unsigned number) : number_(number) {}

   private:
    friend Race;

    unsigned number_;
    std::uint64_t answers_ = 0;  // Its cores and models at the last meeting.
    std::shared_ptr<Exchange> exchange_;
    Exchange::Member member_;
  };

  Race(Objective Subtree::* objective, Context& context) : objective_(objective), context_(context) {}

  /// Whether another runner is worth its copy of the subtree. Only the owner may ask, and admit one.
  bool has_room(const Subtree& subtree) const;
  Runner admit() { return Runner(++admitted_); }
  /// To be called between slices of work. It may replace the subtree, which is empty for a new runner. Once
  /// another has finished, the owner gets that one's subtree and status.
  Status meet(Runner& runner, std::unique_ptr<Subtree>& subtree);
  /// For a runner that leaves. Unless its status is `unknown`, that ends the race.
  void finish(std::unique_ptr<Subtree> subtree, Status status);
  void call_off() { over_ = true; }
  bool over() const { return over_; }

 private:
  /// The bound, and then how low the stratum is.
  using Progress = std::pair<Weight, Weight>;

  Progress progress_of(const Subtree& subtree) const;
  void replace(std::unique_ptr<Subtree>& subtree, std::unique_ptr<Subtree> other);

  Objective Subtree::* objective_;
  Context& context_;
  std::atomic<bool> over_ = false;
  unsigned admitted_ = 0;

  std::mutex mutex_;
  std::shared_ptr<const Subtree> front_;
  std::shared_ptr<Exchange> exchange_;  // For the copies of front_.
  std::unique_ptr<Subtree> winner_;
  Status result_ = Status::unknown;
};

}  // namespace boolfit::search
