#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "boolfit/io/memory_files.hpp"
#include "boolfit/model/family.hpp"
#include "boolfit/workflow/monitor.hpp"

/// The commands for another program than the shell, such as Python. They are declared, checked and run by the
/// same code, so a new command or option needs nothing here.
namespace boolfit::cli {

struct Parameter {
  enum class Kind { flag, whole, real, text, input };

  std::string name;  ///< `--rest`, or `PKN` for a positional one.
  std::string help, default_value;
  Kind kind = Kind::text;
  std::vector<std::string> choices;
  bool list = false, required = false;
  bool negatable = false;  ///< A flag that has a `--no-` form.
};

struct Signature {
  std::string command, summary;
  std::vector<Parameter> parameters;  ///< As they were declared.
};

std::vector<Signature> signatures();

/// Networks with their nodes' names.
struct NamedFamily {
  Family networks;
  Pkn pkn;
};

/// One run of a command: what a shell would give it, and what a terminal would get.
struct Host {
  std::string command;
  /// The words of each, by Parameter::name. A flag takes `true` or `false`.
  std::map<std::string, std::vector<std::string>> arguments;
  std::vector<std::string> command_line;  ///< For records and reports.
  MemoryFiles::Contents files;            ///< Inputs, and empty files for outputs.
  std::atomic<bool> cancel = false;
  std::function<void(const workflow::Progress&)> progress;

  std::string summary;  ///< All that is printed without `--json`.
  std::string record;   ///< What is printed with it.
  std::vector<std::string> warnings;
  std::optional<NamedFamily> family;
  std::map<std::string, std::string> parts;  ///< A report's figures and tables, by file name.
  bool stopped = false;
};

/// Runs the command on this thread. It prints nothing and sets no signal handler. Throws what the workflow
/// does, and OptionError for wrong arguments.
void run_hosted(Host& host);

}  // namespace boolfit::cli
