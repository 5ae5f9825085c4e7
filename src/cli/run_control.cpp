#include "cli/run_control.hpp"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <system_error>

#include "boolfit/model/error.hpp"

namespace boolfit::cli {
namespace {

std::atomic<bool> stop_requested;
std::atomic<std::int64_t> first_interrupt_ms;

void on_stop_signal(int number) {
  stop_requested = true;
  if (number == SIGALRM) return;
  // Shells and `timeout` can deliver one interrupt twice, so only a later one counts as a second.
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (!first_interrupt_ms.compare_exchange_strong(first, ms) && ms - first > 1000) _exit(128 + number);
}

}  // namespace

const std::atomic<bool>* watch_for_stop(double seconds) {
  stop_requested = false;
  struct sigaction action = {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGALRM}) sigaction(number, &action, nullptr);
  if (seconds > 0) {
    const auto microseconds = static_cast<std::int64_t>(seconds * 1e6) + 1;
    const itimerval timer{{0, 0},
                          {microseconds / 1'000'000, static_cast<suseconds_t>(microseconds % 1'000'000)}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
  return &stop_requested;
}

const char* stop_cause() { return first_interrupt_ms ? "an interrupt" : "the time limit"; }

ProgressLine::~ProgressLine() {
  if (on_screen_) std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(const std::string& text) {
  const double now = watch_.seconds();
  on_screen_ = isatty(STDERR_FILENO);
  const std::string line = fmt::format("{:.0f} s: {}", now, text);
  std::fputs((on_screen_ ? "\r\033[K" + line.substr(0, 79) : line + "\n").c_str(), stderr);
  next_ = now + (on_screen_ ? 0.25 : std::clamp(now, 4.0, 60.0));
}

OutputFile* Outputs::open(const std::string& path) {
  if (path.empty()) return nullptr;
  if (path == "-" || path == "/dev/stdout") {
    if (json_ || stdout_taken_) throw InputError("the standard output can take only one result; name a file");
    stdout_taken_ = true;
  }
  OutputFile& file = files_.emplace_back(path, inputs_);
  if (file.is_stream()) return &file;
  const std::string place = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  if (std::ranges::find(opened_, place) != opened_.end())
    throw InputError(path + ": two results would go to this file; give each its own name");
  opened_.push_back(place);
  return &file;
}

OutputFile* Outputs::open_beside(const OutputFile* file, const char* suffix) {
  return file && !file->is_stream() ? open(file->path() + suffix) : nullptr;
}

void Outputs::print(std::string_view text) const {
  std::FILE* stream = stdout_taken_ ? stderr : stdout;
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream))
    throw std::system_error(errno, std::generic_category(), "cannot write the standard output");
}

void finish(OutputFile& file, std::string_view text) {
  file.write(text);
  file.commit();
}

}  // namespace boolfit::cli
