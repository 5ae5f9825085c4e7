#include <fmt/core.h>

#include "arguments.hpp"
#include "boolfit/model/diagnosis.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

std::string_view describe_hindrance(Hindrance hindrance) {
  switch (hindrance) {
    case Hindrance::cannot_rise:
      return "it rises, but the treatments hold all its regulators against that";
    case Hindrance::cannot_fall:
      return "it falls, but the treatments hold all its regulators against that";
    case Hindrance::changes_only_once:
      return "it changes back, but none of its regulators can change";
    case Hindrance::no_regulator:
      break;
  }
  return "it changes, but has no regulator that a network may use";
}

std::string describe_power_of_ten(double exponent) {
  if (exponent < 9) return fmt::format("{:.0f}", std::pow(10, exponent));
  return std::isfinite(exponent) ? fmt::format("about 10^{:.6g}", std::round(exponent)) : "over 10^(10^300)";
}

class CheckCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, options_);
    parser.flag("--fully-controllable,!--no-fully-controllable", fully_controllable_,
                "Networks use only regulators that a stimulus reaches (default)");
    parser.flag("--all", all_, "Print long lists whole");
  }

  ExitStatus run() override {
    const workflow::Inputs inputs = load_problem(options_);
    const auto& [pkn, data, constraints] = inputs.problem;
    const Diagnosis diagnosis = diagnose(inputs.problem, fully_controllable_, 100);
    for (const std::string& line : inputs.summary) say(line);
    if (inputs.compression) {
      const Compression& compression = *inputs.compression;
      say_nodes("  Unobservable", compression.unobservable, compression.original);
      say_nodes("  Uncontrollable", compression.uncontrollable, compression.original);
      say_nodes("  Bypassed", compression.bypassed, compression.original);
    }
    say("");
    say_nodes("Stimuli", data.stimuli, pkn);
    say_nodes("Inhibitors", data.inhibitors, pkn);
    say_nodes("Readouts", data.readouts, pkn);
    say_experiments(data);
    say("");
    say_nodes("Readouts that no stimulus can reach", diagnosis.unreachable_readouts, pkn);
    for (const auto& [node, least, greatest] : diagnosis.unseen_responses)
      say(fmt::format("{} responds, from {:.2g} to {:.2g}, but never crosses the threshold", pkn.name(node),
                      least, greatest));
    say_unexplainable(diagnosis.unexplainable, inputs.problem);
    say(fmt::format("\nSearch space: {} with {:.6g} possible terms; {} choices of functions",
                    counted(diagnosis.searched_nodes, "node"), diagnosis.terms,
                    describe_power_of_ten(diagnosis.log10_networks)));
    if (diagnosis.searched_nodes)
      say(fmt::format("Most regulators: {}, with {}", pkn.name(diagnosis.widest),
                      diagnosis.widest_regulators));
    write_file("-", text_);
    return success;
  }

 private:
  void say(std::string_view line) { text_.append(line).push_back('\n'); }

  /// How many of `count` items are printed.
  std::size_t shown(std::size_t count, std::size_t most) const {
    return all_ ? count : std::min(count, most);
  }

  void say_rest(std::size_t count, std::size_t most) {
    if (shown(count, most) < count) say(fmt::format("  and {} more (see --all)", count - most));
  }

  void say_nodes(std::string_view title, const std::vector<Node>& nodes, const Pkn& pkn) {
    say(fmt::format("{}: {}", title,
                    nodes.empty() ? "none" : listing(names_of(nodes, pkn), shown(nodes.size(), 40))));
  }

  void say_experiments(const Dataset& data) {
    constexpr std::size_t most = 100;
    say(data.experiments.empty() ? "Experiments: none" : "Experiments:");
    const std::size_t count = shown(data.experiments.size(), most);
    std::size_t width = 0;
    for (std::size_t i = 0; i < count; ++i) width = std::max(width, data.experiments[i].name.size());
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<std::string> times;
      for (const TimePoint& point : data.experiments[i].points)
        times.push_back(fmt::format("{}", point.time));
      say(fmt::format("{:>4}  {:<{}}  at {}", i + 1, data.experiments[i].name, width,
                      listing(times, shown(times.size(), 20))));
    }
    say_rest(data.experiments.size(), most);
  }

  void say_unexplainable(const std::vector<Unexplainable>& found, const Problem& problem) {
    constexpr std::size_t most = 20;
    if (found.empty())
      return say("Measurements that no network could explain: none that the PKN alone shows");
    Weight weight = 0;
    for (const Unexplainable& series : found) weight += series.payment;
    say(fmt::format("Measurements that no network could explain: {} series, so the weight is at least {}",
                    found.size(), weight));
    for (std::size_t i = 0; i < shown(found.size(), most); ++i)
      say(fmt::format("  {} in {}, from time {} to {}: {}", problem.pkn.name(found[i].readout),
                      problem.data.experiments[found[i].experiment].name, found[i].from, found[i].to,
                      describe_hindrance(found[i].hindrance)));
    say_rest(found.size(), most);
  }

  workflow::ProblemRequest options_;
  bool fully_controllable_ = true, all_ = false;
  std::string text_;
};

const bool check_registered =
    register_command<CheckCommand>("check", "Show how the inputs were understood, before a long run",
                                   "boolfit check pkn.sif data.csv --normalize fold");

}  // namespace
}  // namespace boolfit::cli
