#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "boolfit/model/error.hpp"

/// Each command of boolfit as a function: a request goes in, and a result comes out. See docs/library.md.
namespace boolfit::workflow {

/// A request that is wrong whatever the files hold. The message spells options as the command line does.
class OptionError : public InputError {
 public:
  using InputError::InputError;
};

struct Progress {
  std::string phase;  ///< For people.
  std::optional<std::int64_t> best{},
      bound{};      ///< In a search: the least score found, and none is below this.
  double done = 0;  ///< Networks found, or weighed.
  std::optional<double> total{};
};

/// How far a bound is below a score, as a percentage of the score.
std::string gap(std::int64_t score, std::int64_t bound);
/// One line for people.
std::string describe(const Progress& progress);

/// How a caller follows a workflow and stops it. Every member may be left empty. The callbacks may be called
/// from any thread, but one at a time, and must not throw.
struct Monitor {
  /// Called once the inputs are read and the outputs are open, with lines on what was read.
  std::function<void(const std::vector<std::string>&)> started;
  /// Called at most ten times a second.
  std::function<void(const Progress&)> progress;
  /// Asked a hundred times a second whether to stop.
  std::function<bool()> cancelled;
  /// The same as a flag, which a signal handler may set.
  const std::atomic<bool>* cancel = nullptr;
};

/// What ended a run early.
enum class Stop { none, time_limit, cancelled };

}  // namespace boolfit::workflow
