#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace boolfit::search {

/// Ends a run once more work is unlikely to change its answer. Work is counted in ticks, of a few
/// nanoseconds each, so that a run on one thread repeats exactly.
class Budget {
 public:
  /// See IdentifyOptions::effort.
  void allow(double effort) { limit_ = effort > 0 ? effort * usual_ticks : 0; }

  void spend(std::uint64_t ticks) { ticks_ += ticks; }
  std::uint64_t ticks() const { return ticks_; }
  /// The answer has changed, so it may well change again.
  void note_progress() { progress_ = ticks_.load(); }
  bool spent() const {
    return limit_ > 0 &&
           static_cast<double>(ticks_) > std::min(static_cast<double>(progress_) + limit_ / 2, limit_);
  }

 private:
  static constexpr double usual_ticks = 6e9;

  double limit_ = 0;
  std::atomic<std::uint64_t> ticks_ = 0, progress_ = 0;
};

}  // namespace boolfit::search
