#include "boolfit/workflow/convert.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_.networks, "INPUT",
                 "A networks CSV, or a model as .bnet, .sbml, .sif or .json")
        .required();
    parser
        .add("OUTPUT", request_.output_path,
             "The file to write, or - for the standard output; {} stands for a network's row")
        .required();
    parser.choice("--to", request_.format, "The format, if OUTPUT's ending does not give it");
    parser.add("--network", request_.rows, "The rows to convert, counted from 0: 0,5");
    parser.input("--pkn", request_.pkn,
                 "Give the model all of this PKN's nodes, and resolve names that contain +");
    parser.add("--relation", request_.relations,
               "WORD=1, -1 or 0 (either): the sign of a relation in the PKN");
  }

  ExitStatus run() override {
    if (request_.output_path.empty()) throw workflow::OptionError("OUTPUT needs a file name");
    terminal_.input_summary = Terminal::InputSummary::noted;
    auto result = convert(request_, terminal_.monitor({request_.output_path}));
    terminal_.hand_over(std::move(result.networks), std::move(result.inputs.problem.pkn));
    return success;
  }

 private:
  workflow::ConvertRequest request_;
  Terminal terminal_;
};

const bool convert_registered = register_command<ConvertCommand>(
    "convert", "Write networks as .bnet, SBML-qual, SIF, DOT or JSON, and read them back",
    "boolfit convert networks.csv best.bnet --network 0");

}  // namespace
}  // namespace boolfit::cli
