#include "boolfit/workflow/replay.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class ReplayCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_.problem);
    parser.input("CERTIFICATE", request_.certificate, "What --witness wrote; it gives the rules").required();
    cli::declare(parser, request_.networks, "--networks",
                 "Also check that it certifies exactly the networks of this file");
    declare_time_limit(parser, request_.limits.time_limit);
    parser.add("--max-memory", request_.limits.max_memory_mb,
               "The most megabytes to hold of a certificate that comes through a pipe");
    terminal_.declare_json(parser);
  }

  ExitStatus run() override {
    terminal_.input_summary = Terminal::InputSummary::hidden;
    terminal_.show(request_, replay(request_, terminal_.monitor({})));
    return success;
  }

 private:
  workflow::ReplayRequest request_;
  Terminal terminal_;
};

const bool replay_registered = register_command<ReplayCommand>(
    "replay", "Check a certificate by plain simulation", "boolfit replay pkn.sif data.csv witness.json");

}  // namespace
}  // namespace boolfit::cli
