#include <fmt/core.h>

#include <algorithm>

#include "boolfit/model/error.hpp"
#include "boolfit/model/rest.hpp"
#include "cli/evidence.hpp"
#include "cli/identify_summary.hpp"
#include "cli/records.hpp"
#include "cli/report.hpp"
#include "cli/search_arguments.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

class IdentifyCommand : public Command {
 public:
  void declare(Parser& parser) override {
    reading_.declare(parser);
    parser.add("NETWORKS", output_path_, "Write the networks to this CSV, and a record to NETWORKS.json");
    family_.declare(parser);
    fit_.declare(parser);
    parser
        .add("--rest", rest_,
             "Cells rest before treatment (start), and readouts that have settled stay (end)")
        .choices({"both", "start", "end", "none"});
    parser.add("--size-price", size_price_, "What each literal adds to the score").range(0, 1e9);
    const Option limit = parser.add("--limit", limit_, "List at most this many networks (100000); 0: all")
                             .range(0, largest_count);
    const Option sample = parser.add("--sample", sample_, "Count the family and draw this many uniformly")
                              .range(1, largest_count)
                              .excludes(limit);
    const Option diverse = parser.add("--diverse", diverse_, "List this many networks that differ most")
                               .range(1, largest_count)
                               .excludes(limit)
                               .excludes(sample);
    const Option count =
        parser.flag("--count", count_, "Count the family, and the use of each term and edge");
    const Option frequencies =
        parser.add("--frequencies", frequencies_path_, "Count, and write the use to this CSV");
    parser
        .flag("--true-positives", true_positives_,
              "The paper's two stages: the permissive family, then an exact filter")
        .excludes(count)
        .excludes(frequencies);
    candidates_.declare(parser, "--networks", "Search among the networks of this file only");
    evidence_.declare(parser);
    parser.add("--report", report_path_, "Also write the HTML page of `boolfit report`");
    shard_.declare(parser).excludes(sample).excludes(diverse);
    parser.flag("--stats", statistics_, "Show the search's counters and its time by phase");
  }

  ExitStatus run() override {
    const Stopwatch watch;
    const Shard shard = shard_.parse();
    if (true_positives_ && !rest_.empty() && rest_ != "none")
      throw InputError(
          "--true-positives is the paper's procedure, which has no rest rules; leave out --rest");
    if (true_positives_) rest_ = "none";
    if (reading_.unapplied_stimuli.empty()) reading_.unapplied_stimuli = rest_ == "none" ? "free" : "off";
    Inputs inputs = reading_.load();
    inputs.problem.constraints.rest = rest_.empty() ? choose_rest(inputs.problem).rest : parse_rest(rest_);
    const Family candidates = candidates_.path.empty() ? Family() : candidates_.load(inputs);
    const Problem& problem = inputs.problem;

    Outputs outputs(inputs.paths(), fit_.json);
    OutputFile* networks_file = outputs.open(output_path_);
    OutputFile* record_file = outputs.open_beside(networks_file, record_suffix);
    OutputFile* edges_file = inputs.compression && record_file ? outputs.open(edges_path()) : nullptr;
    OutputFile* frequencies_file = outputs.open(frequencies_path_);
    OutputFile* witness_file = outputs.open(evidence_.witness_path);
    OutputFile* errors_file = outputs.open(evidence_.errors_path);
    OutputFile* page = outputs.open(report_path_);
    IdentifyOptions options = search_options(fit_.start(watch));
    options.size_price =
        size_price_.value_or(options.force_weight ? 0 : default_size_price(problem, options.factor));
    const bool talk = !fit_.json && !fit_.quiet;
    if (talk)
      for (const std::string& line : inputs.summary) outputs.print(line + '\n');

    options.shard = shard;
    if (!candidates_.path.empty()) options.candidates = &candidates;
    const Identification result = search(problem, options);
    if (networks_file) {
      write_networks(*networks_file, result.networks, problem.pkn);
      networks_file->commit();
    }
    if (edges_file && inputs.compression)
      finish(*edges_file, original_edges_csv(*inputs.compression, result.networks));
    if (frequencies_file)
      finish(*frequencies_file, census_csv(result.census.value_or(Census()), problem.pkn));

    RunFacts facts{inputs, reading_, candidates_};
    facts.stopped = result.cancelled;
    const std::string evidence = write_evidence(facts, options, result, witness_file, errors_file);
    if (!shard_.text.empty()) facts.shard = shard;
    facts.part = networks_file;
    facts.seconds = watch.seconds();
    const std::string record =
        record_file || fit_.json || page ? identify_record(facts, options, result, statistics_) : "";
    if (record_file) finish(*record_file, record);
    if (page) {
      if (facts.stopped) allow_grace();
      write_report(*page, inputs, result.networks, record, options);
      facts.stopped |= *options.cancel;
    }

    if (fit_.json) outputs.print(record);
    if (talk)
      outputs.print('\n' + identify_summary(problem, options, result) + evidence +
                    closing(result, edges_file, facts.seconds));
    if (!fit_.json && statistics_) outputs.print(statistics_summary(result.statistics));
    // A short list that was not asked for is never silent.
    const bool short_on_request =
        result.cut && options.limit != IdentifyOptions().limit && !result.cancelled && !result.undecided;
    if (!talk && !result.complete && !short_on_request)
      fmt::print(stderr, "boolfit: {}", list_summary(options, result));
    return facts.stopped ? stopped : success;
  }

 private:
  IdentifyOptions search_options(const FitOptions& fit) const {
    IdentifyOptions options = family_.options(fit);
    options.true_positives = true_positives_;
    options.count = count_ || !frequencies_path_.empty();
    options.selection = sample_ ? Selection::sample : diverse_ ? Selection::diverse : Selection::first;
    // Counting lists just one example, unless something asks for the list.
    const bool list_wanted =
        !options.count ||
        !(output_path_ + report_path_ + evidence_.witness_path + evidence_.errors_path).empty();
    options.limit = sample_.value_or(diverse_.value_or(limit_.value_or(list_wanted ? options.limit : 1)));
    return options;
  }

  std::string edges_path() const {
    return output_path_.substr(0, output_path_.size() - (output_path_.ends_with(".csv") ? 4 : 0)) +
           ".edges.csv";
  }

  Identification search(const Problem& problem, IdentifyOptions options) const {
    ProgressLine progress(fit_.quiet);
    if (!fit_.quiet) options.progress = progress_reporter(progress);
    return identify(problem, options);
  }

  /// What a stopped search found deserves its evidence, but not at the price of a long wait.
  void allow_grace() const { watch_for_stop(std::max(1.0, fit_.time_limit / 10)); }

  /// Writes the certificate and the suspect measurements, and returns their part of the summary.
  std::string write_evidence(RunFacts& facts, const IdentifyOptions& options, const Identification& result,
                             OutputFile* witness_file, OutputFile* errors_file) {
    if (!witness_file && !errors_file) return "";
    if (result.cancelled) allow_grace();
    const Problem& problem = facts.inputs.problem;
    std::string text = "\n";
    std::optional<Weight> best = result.weight;
    if (witness_file || options.force_weight || options.weight_tolerance) {
      const std::vector<Fit> fits = weigh(facts.inputs, result.networks, options, fit_.quiet, witness_file);
      best = least_weight(fits);
      if (witness_file) {
        const std::size_t certified =
            std::ranges::count_if(fits, [](const Fit& one) { return one.weight.has_value(); });
        facts.certified = certified;
        text += fmt::format("{} certifies {} of {}.\n", witness_file->path(), certified,
                            counted(fits.size(), "network"));
      }
    }
    if (errors_file) {
      if (best) suspects_ = find_suspects(problem, result.networks, *best, options);
      suspects_.proved &= best || result.networks.empty();
      facts.suspects = &suspects_;
      finish(*errors_file, suspects_csv(suspects_, problem));
      text += suspects_summary(suspects_, problem);
    }
    facts.stopped |= *options.cancel;
    return text;
  }

  std::string closing(const Identification& result, const OutputFile* edges_file, double seconds) const {
    std::string text = "\n";
    if (result.bound > 0 && evidence_.errors_path.empty() && !family_.force_weight)
      text += "Some measurements cannot be fitted; --errors FILE lists them.\n";
    if (edges_file)
      text += fmt::format("{} has the use of the uncompressed PKN's edges.\n", edges_file->path());
    if (!report_path_.empty()) text += fmt::format("The report is {}.\n", report_path_);
    if (!output_path_.empty()) return text + fmt::format("Wrote {} in {:.3f} s.\n", output_path_, seconds);
    return text + fmt::format("Took {:.3f} s. To save the networks, name a file after DATA.\n", seconds);
  }

  ProblemOptions reading_;
  NetworksOptions candidates_;
  FamilyArguments family_;
  FitArguments fit_;
  EvidenceArguments evidence_;
  ShardArgument shard_;
  std::string output_path_, report_path_, frequencies_path_, rest_;
  std::optional<std::int64_t> size_price_;
  std::optional<std::uint64_t> limit_, sample_, diverse_;
  bool count_ = false, true_positives_ = false, statistics_ = false;
  Suspects suspects_;
};

const bool identify_registered =
    register_command<IdentifyCommand>("identify", "Find all Boolean networks that fit the data best",
                                      "boolfit identify pkn.sif data.csv networks.csv");

}  // namespace
}  // namespace boolfit::cli
