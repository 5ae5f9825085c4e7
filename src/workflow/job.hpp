#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include "boolfit/workflow/monitor.hpp"

namespace boolfit::workflow {

/// One run of a workflow: its clock, and the one flag into which the time limit and the caller's requests to
/// stop are folded.
class Job {
 public:
  /// `monitor` must outlive it. A `time_limit` of 0 is none.
  Job(const Monitor& monitor, std::optional<double> time_limit);

  /// For FitOptions::cancel. Never null, and replaced by `allow_grace`.
  const std::atomic<bool>* flag() const { return flag_; }
  bool stopping() const { return *flag_; }
  /// What first set the flag.
  Stop cause() const;
  /// Throws Cancelled once the flag is set.
  void throw_if_stopping() const { throw_if_cancelled(flag_); }
  /// After a stop, clears the flag for a moment: what was found deserves its evidence, but not a long wait.
  void allow_grace();

  /// Tells the caller what was read.
  void start(const std::vector<std::string>& summary);
  bool followed() const { return bool(monitor_.progress); }
  /// Whether a call of `report` is wanted now.
  bool report_due() const { return followed() && seconds() >= next_report_; }
  void report(const Progress& progress);
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  void watch();
  void poll();

  const Monitor& monitor_;
  const Clock::time_point start_ = Clock::now();
  const double time_limit_;
  double deadline_, next_report_ = 0;
  std::atomic<bool> own_flag_ = false;
  const std::atomic<bool>* flag_ = &own_flag_;
  std::atomic<Stop> cause_ = Stop::none;
  bool in_grace_ = false;
  std::mutex callbacks_;
  std::jthread watcher_;
};

/// "Stopped by the time limit.", as a line; empty for `none`.
std::string stop_line(Stop stop);

}  // namespace boolfit::workflow
