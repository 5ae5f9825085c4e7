#include "boolfit/workflow/check.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class CheckCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_.problem);
    parser.flag("--fully-controllable,!--no-fully-controllable", request_.fully_controllable,
                "Networks use only regulators that a treatment reaches (default)");
    parser.flag("--all", all_, "Print long lists whole");
    declare_time_limit(parser, request_.time_limit);
  }

  ExitStatus run() override {
    Terminal().print(summary(check(request_), all_));
    return success;
  }

 private:
  workflow::CheckRequest request_;
  bool all_ = false;
};

const bool check_registered =
    register_command<CheckCommand>("check", "Show how the inputs were understood, before a long run",
                                   "boolfit check pkn.sif data.csv --normalize fold");

}  // namespace
}  // namespace boolfit::cli
