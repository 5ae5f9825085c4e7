#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <string>

#include "boolfit/io/output.hpp"

namespace boolfit::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// From now on Ctrl-C, SIGTERM or the end of `seconds` (0: never) set the returned flag, which starts clear.
/// A second Ctrl-C, a second or more later, ends the program.
const std::atomic<bool>* watch_for_stop(double seconds);

/// "the time limit" or "an interrupt", once a stop has come.
const char* stop_cause();

/// A line on stderr about work that takes long: rewritten in place on a terminal, and rare in a log.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet) : quiet_(quiet) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  bool due() const { return !quiet_ && watch_.seconds() >= next_; }
  void show(const std::string& text);

 private:
  bool quiet_, on_screen_ = false;
  Stopwatch watch_;
  double next_ = 1;
};

/// The files that one command writes, opened before its work so that a bad path costs no time.
class Outputs {
 public:
  /// With `json`, the standard output is taken.
  Outputs(std::vector<std::string> inputs, bool json) : inputs_(std::move(inputs)), json_(json) {}

  /// Null for an empty path. Refuses an input, and a path that is already open.
  OutputFile* open(const std::string& path);
  /// A companion of `file`, named after it; null if `file` is null or a stream.
  OutputFile* open_beside(const OutputFile* file, const char* suffix);
  /// To the standard output, or to stderr if a file is going there.
  void print(std::string_view text) const;

 private:
  std::vector<std::string> inputs_, opened_;
  std::list<OutputFile> files_;
  bool json_, stdout_taken_ = false;
};

/// Writes the last of a file and commits it.
void finish(OutputFile& file, std::string_view text);

}  // namespace boolfit::cli
