#pragma once

#include <initializer_list>

#include "command.hpp"
#include "output.hpp"

namespace boolfit::cli {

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

/// What a command shows, and how it is stopped. All of it goes through an Output.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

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
    output_->record(json, [&] { return record_of(result); });
  }
  /// What only a host takes, since a shell has it in files.
  void hand_over(Family&& networks, Pkn&& pkn);
  void hand_over(const Output::Parts& parts) { output_->take_parts(parts); }

  /// To the standard output, or to stderr if a file is going there.
  void print(std::string_view text);
  /// To stderr.
  void note(std::string_view text) { output_->note(text); }
  void warn(const std::vector<std::string>& warnings);

  bool json = false, quiet = false;
  /// Where the summary of the inputs goes: with the result, to stderr, or nowhere.
  enum class InputSummary { printed, noted, hidden } input_summary = InputSummary::printed;

 private:
  std::unique_ptr<Output> output_ = current_output();
  bool stdout_taken_ = false;
};

inline ExitStatus status_of(workflow::Stop stop) { return stop == workflow::Stop::none ? success : stopped; }

}  // namespace boolfit::cli
