#include "boolfit/workflow/predict.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class PredictCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_);
    parser.add("-o,--output", request_.output_path, "Write every course to this CSV file");
    cli::declare(parser, request_.plan);
    parser.input("--test", request_.test,
                 "Forecast the experiments of this MIDAS file, and score the forecast");
    parser.add("--test-drop-treatments", request_.test_dropped_treatments,
               "Leave these treatments out of the test data, with their conditions");
    parser.add("--test-sample", request_.test_sample,
               "Fit at most this many networks to the test data; 0: all");
    parser.add("--times", request_.times, "When to forecast (default: the data's times)");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    const auto result = predict(request_, terminal_.monitor({request_.output_path}));
    terminal_.show(request_, result);
    return success;
  }

 private:
  workflow::PredictRequest request_;
  Terminal terminal_;
};

const bool predict_registered = register_command<PredictCommand>(
    "predict", "Forecast the readouts under conditions that were not measured",
    "boolfit predict pkn.sif data.csv networks.csv --conditions egf+meki -o forecast.csv");

}  // namespace
}  // namespace boolfit::cli
