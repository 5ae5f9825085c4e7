#include "boolfit/workflow/control.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class ControlCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_);
    // A model needs neither.
    parser.make_optional("DATA");
    parser.make_optional("NETWORKS");
    parser.add("--goal", request_.goal, "The values to hold for good: erk=0,akt=0").required();
    parser.add("--condition", request_.condition,
               "The treatment that the cells get anyway: egf, or egf+meki");
    parser.add("--max-size", request_.max_size, "The most interventions in one set");
    parser.add("--candidates", request_.candidates,
               "The nodes to act on: mek,raf, or mek=0 to inhibit only (default: all but stimuli and goals)");
    parser.add("--keep", request_.keep, "Nodes that must end as they do without intervention: a,b");
    parser.add("--sample", request_.sample, "Draw this many networks if there are more; 0: use all");
    parser.add("-o,--output", request_.output_path, "Write every set to this CSV file");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    const auto result = control(request_, terminal_.monitor({request_.output_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::ControlRequest request_;
  Terminal terminal_;
};

const bool control_registered = register_command<ControlCommand>(
    "control", "Find the smallest sets of interventions that make a goal hold",
    "boolfit control pkn.sif data.csv networks.csv --goal erk=0,akt=0 --condition egf");

}  // namespace
}  // namespace boolfit::cli
