#pragma once

#include <chrono>
#include <initializer_list>

#include "command.hpp"

namespace boolfit::cli {

/// Whether Ctrl-C or SIGTERM has come.
bool interrupted();

/// What a command shows, and how it is stopped.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress(); }

  /// Declares `--json` and `--quiet`.
  void declare(Parser& parser);
  bool talks() const { return !json && !quiet; }

  /// For the workflow that is to write `outputs`. Once that has read its inputs, their summary is printed if
  /// the command `talks`, and Ctrl-C or SIGTERM stops it. A second Ctrl-C, a second or more later, ends the
  /// program.
  workflow::Monitor monitor(std::initializer_list<std::string_view> outputs);

  /// To the standard output, or to stderr if a file is going there.
  void print(std::string_view text);
  /// To stderr.
  void note(std::string_view text);
  void warn(const std::vector<std::string>& warnings);

  bool json = false, quiet = false;
  /// Where the summary of the inputs goes: with the result, to stderr, or nowhere.
  enum class InputSummary { printed, noted, hidden } input_summary = InputSummary::printed;

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress(const workflow::Progress& progress);
  void clear_progress();

  bool stdout_taken_ = false, progress_on_screen_ = false;
  Clock::time_point start_ = Clock::now();
  double next_progress_ = 1;
};

inline ExitStatus status_of(workflow::Stop stop) { return stop == workflow::Stop::none ? success : stopped; }

}  // namespace boolfit::cli
