#include "boolfit/workflow/mse.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class MseCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_, "Take the best of these networks, not of all that the PKN allows");
    parser.flag("--check-exact", request_.check_exact, "Also find the best RMSE under --semantics");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    // The standard output is caspots' lines alone, since scripts read them.
    terminal_.input_summary = Terminal::InputSummary::noted;
    const auto result = mse(request_, terminal_.monitor({}));
    terminal_.show_record(result);
    if (!terminal_.json) terminal_.print(summary(result));
    return status_of(result.stop);
  }

 private:
  workflow::MseRequest request_;
  Terminal terminal_;
};

const bool mse_registered = register_command<MseCommand>(
    "mse", "Show the least error that any network reaches", "boolfit mse pkn.sif data.csv --check-exact");

}  // namespace
}  // namespace boolfit::cli
