#pragma once

#include <memory>
#include <string_view>

#include "host.hpp"

namespace boolfit::cli {

/// Whoever runs a command: it takes the results, and may ask for a stop.
class Output {
 public:
  using Parts = std::vector<std::pair<std::string, std::string>>;

  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Has the flag that asks for a stop, and takes the progress; `quiet` keeps that off a screen.
  virtual workflow::Monitor monitor(bool quiet) = 0;
  /// From now on a stop must not lose the work done.
  virtual void protect_work() {}

  virtual void print(std::string_view text) = 0;
  /// For text that is no part of the result.
  virtual void note(std::string_view text) = 0;
  virtual void warn(const std::string& warning) = 0;
  /// `asked` is whether `--json` was given. The text is made only if it is wanted.
  virtual void record(bool asked, const std::function<std::string()>& text) = 0;

  /// A shell has these in files.
  virtual void take_family(NamedFamily&&) {}
  virtual void take_parts(const Parts&) {}
};

/// The standard streams, and signals.
std::unique_ptr<Output> shell_output();
/// Whether Ctrl-C or SIGTERM has come.
bool interrupted();

/// Fills in the host's results.
std::unique_ptr<Output> host_output(Host& host);

/// For the command that this thread is running.
std::unique_ptr<Output> current_output();

}  // namespace boolfit::cli
