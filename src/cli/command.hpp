#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boolfit/workflow/inputs.hpp"
#include "boolfit/workflow/spelling.hpp"
#include "host.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace boolfit::cli {

enum ExitStatus { success = 0, failure = 1, usage_error = 2, stopped = 3 };

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}
  Option required() const;
  Option excludes(Option other) const;

 private:
  CLI::Option* option_;
};

/// CLI11 behind a small header, since it takes many seconds to compile.
class Parser {
 public:
  using Taker = std::function<void(const std::string&)>;

  explicit Parser(CLI::App& app) : app_(app) {}
  /// A name without dashes is positional. The value's present content is the default. See command.cpp for
  /// the types.
  template <class Value>
  Option add(const std::string& names, Value& value, const std::string& help);
  /// For an enumeration, or an optional one.
  template <class Value>
  Option choice(const std::string& names, Value& value, const std::string& help) {
    using Enum = typename decltype(std::optional(value))::value_type;
    std::vector<std::string> words;
    for (const auto& [known, spelling] : workflow::spellings(Enum{})) words.emplace_back(spelling);
    const auto take = [&value](const std::string& text) {
      value = workflow::spelt<Enum>(text).value_or(Enum{});
    };
    return one_of(names, std::move(words), take, help);
  }
  Option input(const std::string& names, workflow::Input& value, const std::string& help);
  /// For a value that needs parsing of its own.
  Option word(const std::string& names, const Taker& take, const std::string& help,
              Parameter::Kind kind = Parameter::Kind::text);
  /// `--on,!--off` declares a pair.
  Option flag(const std::string& names, bool& value, const std::string& help);
  Option flag(const std::string& names, std::optional<bool>& value, const std::string& help);
  /// For an argument that was declared as required.
  void make_optional(const std::string& name);

  /// All that was declared.
  std::vector<Parameter> parameters() const;

 private:
  /// What CLI11 does not keep of an option.
  struct Declared {
    const CLI::Option* option;
    Parameter::Kind kind;
    std::vector<std::string> choices;
  };

  Option one_of(const std::string& names, std::vector<std::string> choices, const Taker& take,
                const std::string& help);
  Option note(CLI::Option* option, Parameter::Kind kind, std::vector<std::string> choices = {});

  CLI::App& app_;
  std::vector<Declared> declared_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Parser& parser) = 0;
  /// An exception becomes one message and `failure`.
  virtual ExitStatus run() = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  const char* example;
  std::unique_ptr<Command> (*make)();
};

/// Each command's file calls this once, to initialise a constant.
bool register_command(const CommandEntry& entry);

template <class Kind>
bool register_command(const char* name, const char* summary, const char* example) {
  return register_command(
      {name, summary, example, []() -> std::unique_ptr<Command> { return std::make_unique<Kind>(); }});
}

/// The arguments as typed, for records and reports.
const std::vector<std::string>& command_line();

int run_command(int argc, char** argv);

}  // namespace boolfit::cli
