// The two commands that try variants of a problem.

#include "arguments.hpp"
#include "boolfit/workflow/compare.hpp"
#include "boolfit/workflow/suggest.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

void declare_variants(Parser& parser, workflow::VariantRequest& request, const std::string& evidence_help,
                      const std::string& output_help) {
  declare(parser, request);
  parser.add("-o,--output", request.output_path, output_help);
  parser.add("--evidence", request.evidence, evidence_help + " (default: 50 or more, by the data's noise)");
  parser.add("--effort", request.effort, "Scales the work of each exact search; 0: go on to the proofs");
  declare_admissibility(parser, request.max_clause_length, request.fully_controllable);
}

class SuggestCommand : public Command {
 public:
  void declare(Parser& parser) override {
    declare_variants(parser, request_, "The misfit that an edge must remove",
                     "Write every suggestion to this CSV file");
    parser.input("--pool", request_.pool, "Try only the edges of this file, in any format of a PKN");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    const auto result = suggest(request_, terminal_.monitor({request_.output_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::SuggestRequest request_;
  Terminal terminal_;
};

class CompareCommand : public Command {
 public:
  void declare(Parser& parser) override {
    declare_variants(parser, request_, "What a difference must take off the score",
                     "Write each data set's functions to this CSV file");
    parser.add("OTHERS", others_, "The data files to compare with DATA");
    parser.add("--cell-lines", request_.cell_lines, "Compare these cell lines of DATA instead: a,b");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    request_.others.assign(others_.begin(), others_.end());
    const auto result = compare(request_, terminal_.monitor({request_.output_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::CompareRequest request_;
  std::vector<std::string> others_;
  Terminal terminal_;
};

const bool suggest_registered = register_command<SuggestCommand>(
    "suggest", "Rank the edges that the prior network lacks by what they explain",
    "boolfit suggest pkn.sif data.csv");
const bool compare_registered = register_command<CompareCommand>(
    "compare", "Find the functions that differ between cell lines or treatments",
    "boolfit compare pkn.sif sensitive.csv resistant.csv");

}  // namespace
}  // namespace boolfit::cli
