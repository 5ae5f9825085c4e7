#include <algorithm>
#include <numeric>

#include "cli/evidence.hpp"
#include "cli/records.hpp"
#include "cli/search_arguments.hpp"

namespace boolfit::cli {
namespace {

class ValidateCommand : public Command {
 public:
  void declare(Parser& parser) override {
    reading_.declare(parser);
    networks_.declare(parser, "NETWORKS", "The networks to check: a networks CSV, or one model").required();
    parser.add("--output", output_path_, "Write the true positives to this CSV, and a record to OUTPUT.json");
    parser.add("--table", table_path_, "Write each network's weights and verdict to this CSV");
    parser.add("--tee", tee_path_, "Write the closing line to this file too");
    fit_.declare(parser);
    evidence_.declare(parser);
    shard_.declare(parser);
    parser.add("--max-clause-length", ignored_clause_length_, "From caspots; no effect");
  }

  ExitStatus run() override {
    const Stopwatch watch;
    const Shard shard = shard_.parse();
    Inputs inputs = reading_.load();
    Family networks = networks_.load(inputs);
    const std::size_t skipped = networks.size() * shard.index / shard.count;
    if (shard.count > 1) {
      std::vector<std::size_t> rows(networks.size() * (shard.index + 1) / shard.count - skipped);
      std::iota(rows.begin(), rows.end(), skipped);
      networks = networks.select(rows);
    }
    const std::size_t first_row = networks_.range_from + skipped;
    const Problem& problem = inputs.problem;

    Outputs outputs(inputs.paths(), fit_.json);
    OutputFile* networks_file = outputs.open(output_path_);
    OutputFile* record_file = outputs.open_beside(networks_file, record_suffix);
    OutputFile* table_file = outputs.open(table_path_);
    OutputFile* tee_file = outputs.open(tee_path_);
    OutputFile* witness_file = outputs.open(evidence_.witness_path);
    OutputFile* errors_file = outputs.open(evidence_.errors_path);
    const FitOptions options = fit_.start(watch);
    const bool talk = !fit_.json && !fit_.quiet;
    if (talk)
      for (const std::string& line : inputs.summary) outputs.print(line + '\n');

    const std::vector<Fit> fits = weigh(inputs, networks, options, fit_.quiet, witness_file, first_row);
    RunFacts facts{inputs, reading_, networks_};
    facts.stopped = *options.cancel && std::ranges::any_of(fits, [](const Fit& one) { return !one.weight; });
    const Validation validation = judge(problem, networks, fits, first_row, facts.stopped);
    if (networks_file) {
      write_networks(*networks_file, networks_where(networks, fits, &Fit::true_positive), problem.pkn);
      networks_file->commit();
    }
    if (table_file) finish(*table_file, validation.csv());
    if (tee_file) finish(*tee_file, validation.closing_line());

    Suspects suspects;
    if (errors_file) {
      // A network of unknown weight may be among the best.
      const Weight best = validation.best_weight().value_or(0);
      const auto may_be_best = [&](const Fit& one) {
        return one.weight ? one.weight == best : one.bound <= best;
      };
      suspects = find_suspects(problem, networks_where(networks, fits, may_be_best), best, options);
      suspects.proved &= validation.best_proved();
      facts.stopped |= !suspects.proved && *options.cancel;
      facts.suspects = &suspects;
      finish(*errors_file, suspects_csv(suspects, problem));
    }

    if (!shard_.text.empty()) facts.shard = shard;
    facts.part = networks_file;
    facts.seconds = watch.seconds();
    const std::string record = record_file || fit_.json ? validate_record(facts, options, validation) : "";
    if (record_file) finish(*record_file, record);
    if (talk) {
      outputs.print('\n' + validation.table() + '\n' + validation.best_summary());
      if (errors_file) outputs.print(suspects_summary(suspects, problem));
      if (facts.stopped) {
        outputs.print(std::string("Stopped by ") + stop_cause() + ".\n");
      } else if (validation.count(Verdict::undecided)) {
        outputs.print("Raise --max-states or --max-memory to decide the rest.\n");
      }
    }
    outputs.print(fit_.json ? record : validation.closing_line());
    return facts.stopped ? stopped : success;
  }

 private:
  static Family networks_where(const Family& networks, const std::vector<Fit>& fits,
                               const std::function<bool(const Fit&)>& wanted) {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < fits.size(); ++i)
      if (wanted(fits[i])) rows.push_back(i);
    return networks.select(rows);
  }

  ProblemOptions reading_;
  NetworksOptions networks_;
  FitArguments fit_;
  EvidenceArguments evidence_;
  ShardArgument shard_;
  std::string output_path_, table_path_, tee_path_;
  unsigned ignored_clause_length_ = 0;
};

const bool validate_registered =
    register_command<ValidateCommand>("validate", "Check which networks really reproduce the data",
                                      "boolfit validate pkn.sif data.csv networks.csv --output true.csv");

}  // namespace
}  // namespace boolfit::cli
