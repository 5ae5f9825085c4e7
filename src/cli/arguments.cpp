#include "arguments.hpp"

#include <charconv>

#include "boolfit/workflow/identify.hpp"

namespace boolfit::cli {

void declare(Parser& parser, workflow::ProblemRequest& request) {
  workflow::ReadingOptions& reading = request.reading;
  parser.input("PKN", request.pkn, "Prior-knowledge network: SIF, or a model as .bnet or SBML-qual")
      .required();
  const auto take_data = [&request](const std::string& path) {
    if (path.empty()) throw workflow::OptionError("DATA needs a file name, or EMPTY for no data");
    if (path != "EMPTY") request.data = path;
  };
  parser.word("DATA", take_data, "Time series in MIDAS format, or EMPTY for none", Parameter::Kind::input)
      .required();
  parser.choice(
      "--rest", reading.rest,
      "start: cells rest before treatment; end: settled readouts stay (default: both, if the data allow)");
  parser.choice(
      "--normalize", reading.normalize,
      "Bring values into [0, 1]: by each readout's largest, as fold changes, as log ratios, or by its range");
  parser.add("--threshold", reading.threshold, "The least value that reads as 1 (default: about 0.5)");
  parser.add("--cell-line", reading.cell_line, "The cell line to use, if the data have several");
  parser.add("--rename", reading.renames, "OLD=NEW: the data's OLD is the PKN's NEW");
  parser.add("--relation", reading.relations,
             "WORD=1, -1 or 0 (either): the sign of a relation in the SIF file");
  parser.choice("--replicates", reading.replicates,
                "Average repeated rows (the default), or make the k-th repeats an experiment");
  parser.choice("--unapplied-stimuli", reading.unapplied_stimuli,
                "A stimulus with regulators, where it is not applied (default: off; free under --rest none)");
  parser.add("--time-from", reading.time_from, "Leave out earlier times");
  parser.add("--time-to", reading.time_to, "Leave out later times");
  parser.add("--readouts", reading.readouts, "Use only these readouts: a,b");
  parser.add("--experiments", reading.experiments,
             "Use only these experiments, by the numbers or names that check lists: 1,3");
  parser.add("--drop-treatments", reading.dropped_treatments,
             "Leave out these treatments and the conditions that apply them: a,b");
  parser.input("--partial-bn", request.partial_bn,
               "File of known functions, with lines such as: node = a+!b | c..");
  parser.input("--fixpoints", request.fixpoints, "File of steady states: a node a row, a state a column");
  parser.add("--control-nodes", reading.control_nodes,
             "Readouts that follow their data and need no explanation: a,b");
  parser.flag("--compress,!--no-compress", reading.compress,
              "Remove unobservable and uncontrollable nodes, and bypass unmeasured chains");
}

Option declare(Parser& parser, workflow::NetworksRequest& request, const std::string& name,
               const std::string& help) {
  const Option file = parser.input(name, request.file, help);
  parser.add("--range-from", request.range.from,
             "The first row of the networks file to take, counted from 0");
  parser.add("--range-length", request.range.length, "How many rows to take; 0: all");
  return file;
}

void declare_admissibility(Parser& parser, std::size_t& max_clause_length, bool& fully_controllable) {
  parser.add("--max-clause-length", max_clause_length, "The most literals in one AND; 0: any");
  declare_controllability(parser, fully_controllable);
}

void declare_controllability(Parser& parser, bool& fully_controllable) {
  parser.flag("--fully-controllable,!--no-fully-controllable", fully_controllable,
              "Use only regulators that a treatment reaches (the default), or any");
}

void declare(Parser& parser, workflow::FitRequest& request) {
  declare(parser, request.problem);
  request.command = command_line();
  parser.choice("--semantics", request.semantics,
                "How a state reaches the next (default: general); permissive is the paper's bound");
  parser.add("--size-price", request.size_price,
             "What each literal adds to the score (default: by the data's noise; 0 under --rest none)");
  parser.add("--factor", request.factor, "Measurements are rounded to 1/FACTOR; even (default: 100)");
  parser.add("--max-states", request.limits.max_states, "A check that visits more states is undecided");
  parser.add("--max-memory", request.limits.max_memory_mb, "A check that needs more megabytes is undecided");
  parser.add("--max-work", request.limits.max_work,
             "A weight that takes more propagations is undecided (default: 10^9; 35,000,000 in a report)");
  parser.add("--threads", request.limits.threads, "0: all cores");
  declare_time_limit(parser, request.limits.time_limit);
  parser.add("--seed", request.seed, "For the search's random choices");
}

void declare(Parser& parser, workflow::SearchRequest& request, const std::string& candidates_help) {
  declare(parser, static_cast<workflow::FitRequest&>(request));
  declare_admissibility(parser, request.max_clause_length, request.fully_controllable);
  parser.add("--force-weight", request.force_weight,
             "Accept this weight (or score) instead of finding the least");
  parser.add("--force-size", request.force_size, "Keep networks of at most this many literals");
  declare(parser, request.candidates, "--networks", candidates_help);
  const auto take_threads = [&threads = request.limits.threads](const std::string& text) {
    if (std::from_chars(text.data(), text.data() + text.size(), threads).ec != std::errc())
      throw workflow::OptionError("--clingo-parallel-mode must start with a number of threads");
  };
  parser.word("--clingo-parallel-mode", take_threads, "As caspots spells --threads: N[,MODE]");
}

void declare(Parser& parser, workflow::StudyRequest& request) {
  declare(parser, static_cast<workflow::FitRequest&>(request));
  declare(parser, request.networks, "NETWORKS",
          "A networks file from identify, whose options are the defaults here, or a model")
      .required();
}

void declare(Parser& parser, workflow::PlanRequest& request) {
  const Option given = parser.add("--conditions", request.conditions,
                                  "Such as egf,egf+meki (default: all unmeasured ones within the budget)");
  parser.add("--max-stimuli", request.budget.stimuli, "The most stimuli in one condition").excludes(given);
  parser.add("--max-inhibitors", request.budget.inhibitors, "The most inhibitors in one condition")
      .excludes(given);
  parser.add("--stimuli", request.stimuli, "Nodes that can be stimulated, besides the data's");
  parser.add("--inhibitors", request.inhibitors, "Nodes that can be inhibited, besides the data's");
  parser.add("--measure", request.measured, "Nodes that can be measured, besides the data's readouts");
  parser.add("--sample", request.sample, "Draw this many networks if there are more; 0: use all");
}

void declare(Parser& parser, workflow::EvidenceRequest& request) {
  parser.add("--witness", request.witness_path,
             "Write each network's trace and updates here, for `boolfit replay`");
  parser.add("--errors", request.errors_path,
             "Write the measurements that the best fits contradict to this CSV");
}

void declare(Parser& parser, std::optional<Shard>& shard) {
  const auto take = [&shard](const std::string& text) {
    unsigned part = 0, count = 0;
    const char* end = text.data() + text.size();
    const char* slash = std::from_chars(text.data(), end, part).ptr;
    if (*slash != '/' || std::from_chars(slash + 1, end, count).ptr != end)
      throw InputError("--shard takes K/N, not " + text);
    shard = {part - 1, count};
  };
  parser.word("--shard", take, "K/N: do only part K of N, counting from 1; see `boolfit merge`");
}

}  // namespace boolfit::cli
