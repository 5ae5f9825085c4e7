#include "boolfit/workflow/validate.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class ValidateCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_);
    cli::declare(
        parser, request_.networks, "NETWORKS",
        "The networks to check: a networks CSV, whose record gives the rules and the price, or one model")
        .required();
    parser.add("-o,--output", request_.networks_path,
               "Write the true positives to this CSV, and a record to OUTPUT.json");
    parser.add("--table", request_.table_path, "Write each network's weights and verdict to this CSV");
    parser.add("--tee", request_.tee_path, "Write the closing line to this file too");
    parser.add("--weight-tolerance", request_.weight_tolerance,
               "A true positive may score this much above the optimum");
    parser.add("--force-weight", request_.force_weight, "Take this as the optimum, instead of finding it");
    parser.add("--optimum-time", request_.optimum_time,
               "The most seconds to spend on finding the optimum; 0: any");
    parser.add("--max-clause-length", request_.max_clause_length,
               "For the optimum: the most literals in one AND; 0: any");
    parser.flag("--fully-controllable,!--no-fully-controllable", request_.fully_controllable,
                "For the optimum: use only regulators that a treatment reaches (the default), or any");
    cli::declare(parser, request_.evidence);
    cli::declare(parser, request_.shard);
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    auto result = validate(
        request_, terminal_.monitor({request_.networks_path, request_.table_path, request_.tee_path,
                                     request_.evidence.witness_path, request_.evidence.errors_path}));
    terminal_.show(request_, result);
    if (!terminal_.json) terminal_.print(result.validation.closing_line());
    terminal_.hand_over(std::move(result.true_positives), std::move(result.inputs.problem.pkn));
    return status_of(result.stop);
  }

 private:
  workflow::ValidateRequest request_;
  Terminal terminal_;
};

const bool validate_registered =
    register_command<ValidateCommand>("validate", "Check which networks really reproduce the data",
                                      "boolfit validate pkn.sif data.csv networks.csv --output true.csv");

}  // namespace
}  // namespace boolfit::cli
