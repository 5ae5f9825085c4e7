#include "boolfit/workflow/identify.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class IdentifyCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_, "Search among the networks of this file only");
    parser.add("NETWORKS", request_.networks_path,
               "Write the networks to this CSV, and a record to NETWORKS.json");
    parser.choice("--family", request_.family,
                  "The subset-minimal best networks (the default), the smallest, or all");
    parser.add("--weight-tolerance", request_.weight_tolerance, "Accept a score this much above the least");
    parser.add("--mincard-tolerance", request_.mincard_tolerance,
               "With mincard, accept this many more literals");
    parser.add("--limit", request_.limit, "List at most this many networks (default: 100000); 0: all");
    parser.add("--sample", request_.sample, "Count the family and draw this many uniformly");
    parser.add("--diverse", request_.diverse, "List this many networks that differ most");
    parser.flag("--count", request_.count, "Count the family, and the use of each term and edge");
    parser.add("--frequencies", request_.frequencies_path, "Count, and write the use to this CSV");
    parser.flag("--true-positives", request_.true_positives,
                "The paper's two stages, under --rest none: the permissive family, then an exact filter");
    cli::declare(parser, request_.evidence);
    parser.add("--report", request_.report_path, "Also write the HTML page of `boolfit report`");
    cli::declare(parser, request_.shard);
    parser.flag("--stats", request_.statistics, "Show the search's counters and its time by phase");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    request_.resting_state = terminal_.talks();
    auto result = identify(
        request_, terminal_.monitor({request_.networks_path, request_.frequencies_path, request_.report_path,
                                     request_.evidence.witness_path, request_.evidence.errors_path}));
    terminal_.warn(result.warnings);
    terminal_.show(request_, result);
    if (const std::string warning = terminal_.talks() ? "" : shortfall(request_, result); !warning.empty())
      terminal_.note("boolfit: " + warning);
    if (!terminal_.json && request_.statistics) terminal_.print(workflow::summary(result.found.statistics));
    terminal_.hand_over(std::move(result.found.networks), std::move(result.inputs.problem.pkn));
    return status_of(result.stop);
  }

 private:
  workflow::IdentifyRequest request_;
  Terminal terminal_;
};

const bool identify_registered =
    register_command<IdentifyCommand>("identify", "Find all Boolean networks that fit the data best",
                                      "boolfit identify pkn.sif data.csv networks.csv");

}  // namespace
}  // namespace boolfit::cli
