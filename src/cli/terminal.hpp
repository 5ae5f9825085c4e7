#pragma once

#include <chrono>
#include <initializer_list>

#include "command.hpp"

namespace boolfit::cli {

/// Whether Ctrl-C or SIGTERM has come.
bool interrupted();

template <class Result>
std::string record_of(const Result& result) {
  if constexpr (requires { result.record; })
    return result.record;
  else
    return json(result);
}

template <class Request, class Result>
std::string summary_of(const Request& request, const Result& result) {
  if constexpr (requires { summary(request, result); })
    return summary(request, result);
  else
    return summary(result);
}

/// What a command shows, and how it is stopped. If the command has a Host, all of it goes there.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress(); }

  /// Declares `--json` and `--quiet`.
  void declare(Parser& parser);
  void declare_json(Parser& parser);
  bool talks() const { return !json && !quiet; }

  /// For the workflow that is to write `outputs`. Once that has read its inputs, their summary is printed if
  /// the command `talks`, and Ctrl-C or SIGTERM stops it. A second Ctrl-C, a second or more later, ends the
  /// program.
  workflow::Monitor monitor(std::initializer_list<std::string_view> outputs);

  /// For a workflow that writes nothing and shows no progress. Ctrl-C ends the program.
  workflow::Monitor silent_monitor() const;

  /// Prints the result's JSON under `--json`, and its summary if the command `talks`.
  template <class Request, class Result>
  void show(const Request& request, const Result& result) {
    show_record(result);
    if (talks()) print(summary_of(request, result));
  }
  /// The first half of that.
  template <class Result>
  void show_record(const Result& result) {
    if (host_)
      host_->record = record_of(result);
    else if (json)
      print(record_of(result));
  }
  /// What only a host takes, since a shell has it in files.
  void hand_over(Family&& networks, Pkn&& pkn);
  void hand_over(const std::vector<std::pair<std::string, std::string>>& parts);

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

  Host* host_ = current_host();
  bool stdout_taken_ = false, progress_on_screen_ = false;
  Clock::time_point start_ = Clock::now();
  double next_progress_ = 1;
};

inline ExitStatus status_of(workflow::Stop stop) { return stop == workflow::Stop::none ? success : stopped; }

}  // namespace boolfit::cli
