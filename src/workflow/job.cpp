#include "workflow/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <condition_variable>
#include <limits>

#include "workflow/options.hpp"

namespace boolfit::workflow {
namespace {

constexpr double poll_seconds = 0.01, report_seconds = 0.1;

}  // namespace

Job::Job(const Monitor& monitor, std::optional<double> time_limit)
    : monitor_(monitor),
      time_limit_(time_limit.value_or(0)),
      deadline_(time_limit_ > 0 ? time_limit_ : std::numeric_limits<double>::infinity()) {
  check_range("--time-limit", time_limit_, 0, 1e8);
  // A flag alone needs no thread, whose start would show in the time of a small problem.
  if (time_limit_ > 0 || monitor.cancelled)
    watch();
  else if (monitor.cancel)
    flag_ = monitor.cancel;
}

void Job::watch() {
  watcher_ = std::jthread([this](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (!own_flag_) {
      const std::chrono::duration<double> pause(std::clamp(deadline_ - seconds(), 0.0, poll_seconds));
      sleep.wait_for(lock, finished, pause, [] { return false; });
      if (finished.stop_requested()) return;
      poll();
    }
  });
}

void Job::poll() {
  const std::lock_guard lock(callbacks_);
  if (stopping()) return;
  const bool asked =
      !in_grace_ && ((monitor_.cancel && *monitor_.cancel) || (monitor_.cancelled && monitor_.cancelled()));
  if (!asked && seconds() < deadline_) return;
  if (!in_grace_) cause_ = asked ? Stop::cancelled : Stop::time_limit;
  own_flag_ = true;
}

Stop Job::cause() const { return flag_ != &own_flag_ && *flag_ ? Stop::cancelled : cause_.load(); }

void Job::allow_grace() {
  if (!stopping()) return;
  watcher_ = {};
  cause_ = cause();
  assert(cause_ != Stop::none);
  in_grace_ = true;
  deadline_ = seconds() + std::max(1.0, time_limit_ / 10);
  own_flag_ = false;
  flag_ = &own_flag_;
  watch();
}

void Job::start(const std::vector<std::string>& summary) {
  if (monitor_.started) {
    const std::lock_guard lock(callbacks_);
    monitor_.started(summary);
  }
  poll();
}

void Job::report(const Progress& progress) {
  if (!report_due()) return;
  next_report_ = seconds() + report_seconds;
  {
    const std::lock_guard lock(callbacks_);
    monitor_.progress(progress);
  }
  poll();
}

std::string stop_line(Stop stop) {
  if (stop == Stop::none) return "";
  return stop == Stop::time_limit ? "Stopped by the time limit.\n" : "Stopped by an interrupt.\n";
}

std::string gap(std::int64_t score, std::int64_t bound) {
  // Rounded up, so that only a proof reads as 0%.
  return fmt::format("{}%", score > bound ? (100 * (score - bound) + score - 1) / score : 0);
}

std::string describe(const Progress& progress) {
  if (progress.total)
    return fmt::format("{}: {:.15g} of {:.15g}", progress.phase, progress.done, *progress.total);
  if (!progress.bound) return progress.phase;
  if (!progress.best) return fmt::format("{}; no network yet, bound {}", progress.phase, *progress.bound);
  return fmt::format("{}; best score {}, bound {}, gap {}, found {:.15g}", progress.phase, *progress.best,
                     *progress.bound, gap(*progress.best, *progress.bound), progress.done);
}

}  // namespace boolfit::workflow
