#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <system_error>
#include <utility>

namespace boolfit::cli {
namespace {

std::atomic<bool> interrupt;
std::atomic<std::int64_t> first_interrupt_ms;

void on_interrupt(int number) {
  interrupt = true;
  // Shells and `timeout` can deliver one interrupt twice, so only a later one counts as a second.
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (!first_interrupt_ms.compare_exchange_strong(first, ms) && ms - first > 1000) _exit(128 + number);
}

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

}  // namespace

bool interrupted() { return interrupt; }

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
  workflow::Monitor monitor = silent_monitor();
  // Until then nothing can be lost, and Ctrl-C must be able to end a wait for a pipe.
  monitor.started = [this](const std::vector<std::string>& lines) {
    if (!host_) catch_interrupts();
    if (!talks() || input_summary == InputSummary::hidden) return;
    for (const std::string& line : lines)
      input_summary == InputSummary::noted ? note(line + '\n') : print(line + '\n');
  };
  if (host_)
    monitor.progress = host_->progress;
  else if (!quiet)
    monitor.progress = [this](const workflow::Progress& progress) { show_progress(progress); };
  return monitor;
}

workflow::Monitor Terminal::silent_monitor() const {
  workflow::Monitor monitor;
  monitor.cancel = host_ ? &host_->cancel : &interrupt;
  return monitor;
}

void Terminal::hand_over(Family&& networks, Pkn&& pkn) {
  if (host_) host_->family = {std::move(networks), std::move(pkn)};
}

void Terminal::hand_over(const std::vector<std::pair<std::string, std::string>>& parts) {
  if (host_) host_->parts.insert_range(parts);
}

/// Rewritten in place on a terminal, and rare in a log.
void Terminal::show_progress(const workflow::Progress& progress) {
  const double now = std::chrono::duration<double>(Clock::now() - start_).count();
  if (now < next_progress_) return;
  progress_on_screen_ = isatty(STDERR_FILENO);
  const std::string line = fmt::format("{:.0f} s: {}", now, describe(progress));
  std::fputs((progress_on_screen_ ? "\r\033[K" + line.substr(0, 79) : line + "\n").c_str(), stderr);
  next_progress_ = now + (progress_on_screen_ ? 0.25 : std::clamp(now, 4.0, 60.0));
}

void Terminal::clear_progress() {
  if (std::exchange(progress_on_screen_, false)) std::fputs("\r\033[K", stderr);
}

void Terminal::print(std::string_view text) {
  if (host_ || stdout_taken_) return note(text);
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout))
    throw std::system_error(errno, std::generic_category(), "cannot write the standard output");
}

void Terminal::note(std::string_view text) {
  clear_progress();
  if (host_)
    host_->summary += text;
  else
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void Terminal::warn(const std::vector<std::string>& warnings) {
  if (host_) return host_->warnings.append_range(warnings);
  for (const std::string& warning : warnings) note("boolfit: " + warning + '\n');
}

}  // namespace boolfit::cli
