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
thread_local Host* running_host = nullptr;

/// CLI11 would read 010 as octal, and job arrays pad their numbers with zeros.
std::string unpadded(std::string number) {
  while (number.size() > 1 && number[0] == '0' && std::isdigit(static_cast<unsigned char>(number[1])))
    number.erase(0, 1);
  return number;
}

using Kind = Parameter::Kind;

template <class Value>
constexpr Kind kind_of = std::is_integral_v<Value>         ? Kind::whole
                         : std::is_floating_point_v<Value> ? Kind::real
                                                           : Kind::text;
template <class Value>
constexpr Kind kind_of<std::optional<Value>> = kind_of<Value>;
template <class Value>
constexpr Kind kind_of<std::vector<Value>> = kind_of<Value>;

}  // namespace

Option Option::required() const { return Option(option_->required()); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }

Option Parser::note(CLI::Option* option, Kind kind, std::vector<std::string> choices) {
  declared_.push_back({option, kind, std::move(choices)});
  return Option(option);
}

template <class Value>
Option Parser::add(const std::string& names, Value& value, const std::string& help) {
  CLI::Option* option = app_.add_option(names, value, help);
  if constexpr (kind_of<Value> == Kind::whole) option->transform(unpadded);
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    option->capture_default_str();
  } else if constexpr (requires { value.begin(); }) {
    // A positional list is one of files.
    if (option->get_positional()) return note(option, Kind::input);
    // A list option takes one word each time, so that it cannot swallow a file name.
    option->delimiter(',')->allow_extra_args(false);
  }
  return note(option, kind_of<Value>);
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

Option Parser::word(const std::string& names, const Taker& take, const std::string& help, Kind kind) {
  return note(app_.add_option_function(names, take, help), kind);
}

Option Parser::one_of(const std::string& names, std::vector<std::string> choices, const Taker& take,
                      const std::string& help) {
  CLI::Option* option = app_.add_option_function(names, take, help);
  option->transform(CLI::IsMember(choices, CLI::ignore_case));
  return note(option, Kind::text, std::move(choices));
}

Option Parser::input(const std::string& names, workflow::Input& value, const std::string& help) {
  return word(names, [&value](const std::string& path) { value = path; }, help, Kind::input);
}

Option Parser::flag(const std::string& names, std::optional<bool>& value, const std::string& help) {
  return note(
      app_.add_flag_function(names, [&value](std::int64_t lead) { value = lead > 0; }, help), Kind::flag);
}

Option Parser::flag(const std::string& names, bool& value, const std::string& help) {
  return note(app_.add_flag(names, value, help), Kind::flag);
}

void Parser::make_optional(const std::string& name) { app_.get_option(name)->required(false); }

std::vector<Parameter> Parser::parameters() const {
  std::vector<Parameter> all;
  for (const auto& [option, kind, choices] : declared_)
    all.push_back(
        {.name = option->get_positional() ? option->get_name(true) : "--" + option->get_lnames().at(0),
         .help = option->get_description(),
         .default_value = option->get_default_str(),
         .kind = kind,
         .choices = choices,
         .list = option->get_items_expected_max() > 1,
         .required = option->get_required(),
         .negatable = !option->get_fnames().empty()});
  return all;
}

bool register_command(const CommandEntry& entry) { return commands().emplace(entry.name, entry).second; }

const std::vector<std::string>& command_line() {
  return running_host ? running_host->command_line : typed_arguments;
}

std::unique_ptr<Output> current_output() {
  return running_host ? host_output(*running_host) : shell_output();
}

std::vector<Signature> signatures() {
  std::vector<Signature> all;
  for (const auto& [name, entry] : commands()) {
    CLI::App app;
    Parser parser(app);
    const std::unique_ptr<Command> command = entry.make();
    command->declare(parser);
    all.push_back({name, entry.summary, parser.parameters()});
  }
  return all;
}

void run_hosted(Host& host) {
  const auto entry = commands().find(host.command);
  if (entry == commands().end()) throw workflow::OptionError("there is no command " + host.command);
  const MemoryFiles files(host.files);
  running_host = &host;
  const std::unique_ptr<Host, void (*)(Host*)> leave(&host, [](Host*) { running_host = nullptr; });

  CLI::App app;
  Parser parser(app);
  const std::unique_ptr<Command> command = entry->second.make();
  command->declare(parser);
  try {
    // Given by name, no value can be taken for an option, whatever it looks like.
    for (const auto& [name, words] : host.arguments) app.get_option(name)->add_result(words);
    app.parse(std::vector<std::string>());
  } catch (const CLI::Error& error) {
    throw workflow::OptionError(error.what());
  }
  host.stopped = command->run() == stopped;
}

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
