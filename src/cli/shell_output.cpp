#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <ctime>
#include <system_error>
#include <utility>

#include "output.hpp"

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

class ShellOutput final : public Output {
 public:
  ~ShellOutput() override { clear_progress(); }

  workflow::Monitor monitor(bool quiet) override {
    workflow::Monitor monitor;
    monitor.cancel = &interrupt;
    if (!quiet) monitor.progress = [this](const workflow::Progress& progress) { show_progress(progress); };
    return monitor;
  }

  void protect_work() override {
    struct sigaction action = {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  }

  void print(std::string_view text) override {
    clear_progress();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout))
      throw std::system_error(errno, std::generic_category(), "cannot write the standard output");
  }

  void note(std::string_view text) override {
    clear_progress();
    std::fwrite(text.data(), 1, text.size(), stderr);
  }

  void warn(const std::string& warning) override { note("boolfit: " + warning + '\n'); }

  void record(bool asked, const std::function<std::string()>& text) override {
    if (asked) print(text());
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Rewritten in place on a terminal, and rare in a log.
  void show_progress(const workflow::Progress& progress) {
    const double now = std::chrono::duration<double>(Clock::now() - start_).count();
    if (now < next_progress_) return;
    progress_on_screen_ = isatty(STDERR_FILENO);
    const std::string line = fmt::format("{:.0f} s: {}", now, describe(progress));
    std::fputs((progress_on_screen_ ? "\r\033[K" + line.substr(0, 79) : line + "\n").c_str(), stderr);
    next_progress_ = now + (progress_on_screen_ ? 0.25 : std::clamp(now, 4.0, 60.0));
  }

  void clear_progress() {
    if (std::exchange(progress_on_screen_, false)) std::fputs("\r\033[K", stderr);
  }

  bool progress_on_screen_ = false;
  Clock::time_point start_ = Clock::now();
  double next_progress_ = 1;
};

}  // namespace

std::unique_ptr<Output> shell_output() { return std::make_unique<ShellOutput>(); }

bool interrupted() { return interrupt; }

}  // namespace boolfit::cli
