#include "boolfit/workflow/design.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class DesignCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_);
    parser.add("-o,--output", request_.ranking_path, "Write the whole ranking to this CSV file");
    parser.add("--groups", request_.groups_path, "Write each network's group to this CSV file");
    cli::declare(parser, request_.plan);
    parser.add("--set-size", request_.set_size, "The most experiments to propose");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    const auto result = design(request_, terminal_.monitor({request_.ranking_path, request_.groups_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::DesignRequest request_;
  Terminal terminal_;
};

const bool design_registered = register_command<DesignCommand>(
    "design", "Rank the next experiments by how well they tell the networks apart",
    "boolfit design pkn.sif data.csv networks.csv --max-stimuli 2 --max-inhibitors 1");

}  // namespace
}  // namespace boolfit::cli
