#include "boolfit/workflow/assess.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class AssessCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, static_cast<workflow::FitRequest&>(request_));
    parser.add("-o,--output", request_.edges_path,
               "Write each edge's support to this CSV, and a record to OUTPUT.json");
    parser.add("--shuffles", request_.shuffles, "Shuffled copies of the data, for the p-value");
    parser.add("--resamples", request_.resamples, "Resampled data sets, for the edges' support");
    cli::declare(parser, request_.shard);
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    const auto result = assess(request_, terminal_.monitor({request_.edges_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::AssessRequest request_;
  Terminal terminal_;
};

const bool assess_registered = register_command<AssessCommand>(
    "assess", "Say how far the networks and edges that the data give can be trusted",
    "boolfit assess pkn.sif data.csv");

}  // namespace
}  // namespace boolfit::cli
