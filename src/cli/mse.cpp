#include <fmt/core.h>

#include <algorithm>

#include "cli/evidence.hpp"
#include "cli/records.hpp"
#include "cli/search_arguments.hpp"

namespace boolfit::cli {
namespace {

class MseCommand : public Command {
 public:
  void declare(Parser& parser) override {
    reading_.declare(parser);
    networks_.declare(parser, "--networks",
                      "Take the best of these networks, not of all that the PKN allows");
    parser.flag("--check-exact", check_exact_, "Also find the best RMSE under --semantics");
    family_.declare(parser);
    fit_.declare(parser);
  }

  ExitStatus run() override {
    const Stopwatch watch;
    Inputs inputs = reading_.load();
    const Family networks = networks_.path.empty() ? Family() : networks_.load(inputs);
    // The standard output is caspots' lines alone, since scripts read them.
    if (!fit_.json && !fit_.quiet)
      for (const std::string& line : inputs.summary) fmt::print(stderr, "{}\n", line);

    const IdentifyOptions options = family_.options(fit_.start(watch));
    const auto best_under = [&](Semantics semantics) {
      IdentifyOptions stage = options;
      stage.semantics = semantics;
      return networks_.path.empty() ? best_of_all(inputs.problem, stage) : best_of(networks, inputs, stage);
    };
    const BestFit permissive = best_under(Semantics::permissive);
    std::optional<BestFit> exact;
    if (check_exact_) exact = best_under(options.semantics);

    RunFacts facts{inputs, reading_, networks_, watch.seconds()};
    facts.stopped = *options.cancel && !(permissive.proved && (!exact || exact->proved));
    Outputs({}, false).print(fit_.json
                                 ? mse_record(facts, options, permissive, exact)
                                 : lines(least_rmse(inputs.problem.data, options.factor), permissive, exact));
    return facts.stopped ? stopped : success;
  }

 private:
  BestFit best_of_all(const Problem& problem, IdentifyOptions options) const {
    ProgressLine progress(fit_.quiet);
    options.progress = progress_reporter(progress);
    options.family = FamilyKind::subset;
    options.weight_tolerance = 0;
    options.limit = 1;
    const Identification result = identify(problem, options);
    if (!result.rmse) return {{}, 0, result.complete};
    return {result.weight, *result.rmse, result.optimal};
  }

  BestFit best_of(const Family& networks, const Inputs& inputs, const FitOptions& options) const {
    const std::vector<Fit> fits = weigh(inputs, networks, options, fit_.quiet);
    const Validation validation = judge(inputs.problem, networks, fits, 0, *options.cancel);
    const auto best = std::ranges::find_if(validation.judgements(),
                                           [&](const Judgement& one) { return validation.is_best(one); });
    if (!validation.best_weight()) return {{}, 0, !validation.count(Verdict::undecided)};
    return {best->weight, best->rmse.value_or(0), validation.best_proved()};
  }

  static std::string lines(double discrete, const BestFit& permissive, const std::optional<BestFit>& exact) {
    std::string text = fmt::format("MSE_discrete = {:.12g}\n", discrete);
    if (!permissive.weight && permissive.proved) return text + "No network meets the constraints\n";
    if (!permissive.proved) {
      text += fmt::format("MSE_sample >= {:.12g}\n", discrete);
      return text + (permissive.weight
                         ? fmt::format("Not proved: the best found has {:.12g}\n", permissive.rmse)
                         : "Not proved: no network was found\n");
    }
    text += fmt::format("MSE_sample >= {:.12g}\n", permissive.rmse);
    if (!exact) return text;
    if (exact->weight == permissive.weight) return text + "MSE_sample is exact\n";
    text += "MSE_sample may be under-estimated\n";
    if (!exact->weight) return text + "MSE_exact is undecided\n";
    return text + fmt::format("MSE_exact {} {:.12g}\n", exact->proved ? "=" : "<=", exact->rmse);
  }

  ProblemOptions reading_;
  NetworksOptions networks_;
  FamilyArguments family_;
  FitArguments fit_;
  bool check_exact_ = false;
};

const bool mse_registered = register_command<MseCommand>(
    "mse", "Show the least error that any network reaches", "boolfit mse pkn.sif data.csv --check-exact");

}  // namespace
}  // namespace boolfit::cli
