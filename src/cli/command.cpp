#include "command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>

#include "terminal.hpp"

namespace boolfit::cli {
namespace {

std::map<std::string, CommandEntry>& commands() {
  static std::map<std::string, CommandEntry> entries;
  return entries;
}

std::vector<std::string> typed_arguments;

/// CLI11 would read 010 as octal, and job arrays pad their numbers with zeros.
std::string unpadded(std::string number) {
  while (number.size() > 1 && number[0] == '0' && std::isdigit(static_cast<unsigned char>(number[1])))
    number.erase(0, 1);
  return number;
}

template <class Value>
constexpr bool is_whole = std::is_integral_v<Value>;
template <class Value>
constexpr bool is_whole<std::optional<Value>> = is_whole<Value>;
template <class Value>
constexpr bool is_whole<std::vector<Value>> = is_whole<Value>;

}  // namespace

Option Option::required() const { return Option(option_->required()); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }

Option Option::choices(const std::vector<std::string>& names) const {
  return Option(option_->transform(CLI::IsMember(names, CLI::ignore_case)));
}

template <class Value>
Option Parser::add(const std::string& names, Value& value, const std::string& help) {
  CLI::Option* option = app_.add_option(names, value, help);
  if constexpr (is_whole<Value>) option->transform(unpadded);
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    option->capture_default_str();
  } else if constexpr (requires { value.begin(); }) {
    // A list option takes one word each time, so that it cannot swallow a file name.
    if (!option->get_positional()) option->delimiter(',')->allow_extra_args(false);
  }
  return Option(option);
}

template Option Parser::add(const std::string&, std::string&, const std::string&);
template Option Parser::add(const std::string&, int&, const std::string&);
template Option Parser::add(const std::string&, unsigned&, const std::string&);
template Option Parser::add(const std::string&, std::int64_t&, const std::string&);
template Option Parser::add(const std::string&, std::uint64_t&, const std::string&);
template Option Parser::add(const std::string&, double&, const std::string&);
template Option Parser::add(const std::string&, std::optional<int>&, const std::string&);
template Option Parser::add(const std::string&, std::optional<std::int64_t>&, const std::string&);
template Option Parser::add(const std::string&, std::optional<std::uint64_t>&, const std::string&);
template Option Parser::add(const std::string&, std::optional<double>&, const std::string&);
template Option Parser::add(const std::string&, std::vector<std::string>&, const std::string&);
template Option Parser::add(const std::string&, std::vector<std::uint64_t>&, const std::string&);
template Option Parser::add(const std::string&, std::vector<double>&, const std::string&);

Option Parser::word(const std::string& names, const std::function<void(const std::string&)>& take,
                    const std::string& help) {
  return Option(app_.add_option_function(names, take, help));
}

Option Parser::input(const std::string& names, workflow::Input& value, const std::string& help) {
  return word(names, [&value](const std::string& path) { value = path; }, help);
}

Option Parser::flag(const std::string& names, std::optional<bool>& value, const std::string& help) {
  return Option(app_.add_flag_function(names, [&value](std::int64_t lead) { value = lead > 0; }, help));
}

Option Parser::flag(const std::string& names, bool& value, const std::string& help) {
  return Option(app_.add_flag(names, value, help));
}

void Parser::make_optional(const std::string& name) { app_.get_option(name)->required(false); }

bool register_command(const CommandEntry& entry) { return commands().emplace(entry.name, entry).second; }

const std::vector<std::string>& command_line() { return typed_arguments; }

int run_command(int argc, char** argv) {
  typed_arguments.assign(argv, argv + argc);
  CLI::App app("Finds the Boolean networks that best fit perturbation time series, and proves that they do.",
               "boolfit");
  app.set_version_flag("--version", "boolfit " BOOLFIT_VERSION);
  app.require_subcommand(1);

  // Only the chosen command declares its options: small problems take less time than declaring them all.
  const bool known = argc > 1 && commands().contains(argv[1]);
  std::unique_ptr<Command> command;
  for (const auto& [name, entry] : commands()) {
    if (known && name != argv[1]) continue;
    CLI::App* subcommand = app.add_subcommand(name, entry.summary);
    if (!known) continue;
    subcommand->footer(fmt::format("Example:\n  {}", entry.example));
    command = entry.make();
    Parser parser(*subcommand);
    command->declare(parser);
  }
  try {
    if (argc == 1) throw CLI::CallForHelp();
    app.parse(argc, argv);
    return command ? command->run() : usage_error;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) ? usage_error : success;
  } catch (const workflow::OptionError& error) {
    fmt::print(stderr, "boolfit: {}\n", error.what());
    return usage_error;
  } catch (const Cancelled&) {
    fmt::print(stderr, "boolfit: stopped by {}; nothing was written\n",
               interrupted() ? "an interrupt" : "the time limit");
    return stopped;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "boolfit: out of memory\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "boolfit: {}\n", error.what());
  }
  return failure;
}

}  // namespace boolfit::cli
