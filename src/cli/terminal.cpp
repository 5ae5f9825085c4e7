#include "terminal.hpp"

#include <algorithm>
#include <utility>

namespace boolfit::cli {

void Terminal::declare_json(Parser& parser) {
  parser.flag("--json", json, "Print one JSON object in place of the summary");
}

void Terminal::declare(Parser& parser) {
  declare_json(parser);
  parser.flag("--quiet", quiet, "Print no progress and no summary");
}

workflow::Monitor Terminal::monitor(std::initializer_list<std::string_view> outputs) {
  stdout_taken_ = std::ranges::any_of(outputs, is_standard_output);
  if (stdout_taken_ && json) throw InputError("the standard output can take only one result; name a file");
  workflow::Monitor monitor = output_->monitor(quiet);
  // Until then nothing can be lost, and Ctrl-C must be able to end a wait for a pipe.
  monitor.started = [this](const std::vector<std::string>& lines) {
    output_->protect_work();
    if (!talks() || input_summary == InputSummary::hidden) return;
    for (const std::string& line : lines)
      input_summary == InputSummary::noted ? note(line + '\n') : print(line + '\n');
  };
  return monitor;
}

workflow::Monitor Terminal::silent_monitor() const {
  workflow::Monitor monitor = output_->monitor(true);
  monitor.progress = nullptr;
  return monitor;
}

void Terminal::hand_over(Family&& networks, Pkn&& pkn) {
  output_->take_family({std::move(networks), std::move(pkn)});
}

void Terminal::print(std::string_view text) { stdout_taken_ ? note(text) : output_->print(text); }

void Terminal::warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) output_->warn(warning);
}

}  // namespace boolfit::cli
