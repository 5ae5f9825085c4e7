#include "boolfit/workflow/check.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class CheckCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_.problem);
    declare_controllability(parser, request_.fully_controllable);
    parser.flag("--all", all_, "Print long lists whole");
    declare_time_limit(parser, request_.time_limit);
    terminal_.declare_json(parser);
  }

  ExitStatus run() override {
    const auto result = check(request_, terminal_.silent_monitor());
    terminal_.show_record(result);
    if (terminal_.talks()) terminal_.print(summary(result, all_));
    return success;
  }

 private:
  workflow::CheckRequest request_;
  bool all_ = false;
  Terminal terminal_;
};

const bool check_registered =
    register_command<CheckCommand>("check", "Show how the inputs were understood, before a long run",
                                   "boolfit check pkn.sif data.csv --normalize fold");

}  // namespace
}  // namespace boolfit::cli
