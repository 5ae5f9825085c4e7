#include "cli/inputs.hpp"

#include <fmt/core.h>

#include "boolfit/io/constraints.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/model/error.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

Source read_input(Inputs& inputs, const char* role, const std::string& path,
                  std::size_t max_bytes = max_source_bytes) {
  Source source = read_source(path, max_bytes);
  inputs.digests.push_back({role, path, source.sha256});
  return source;
}

std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view usage) {
  const std::size_t equals = text.rfind('=');
  if (equals == 0 || equals == text.npos || equals + 1 == text.size())
    throw InputError(fmt::format("expected {}, not {}", usage, quote(text)));
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

std::string describe_graph(const Pkn& pkn) {
  return counted(pkn.size(), "node") + ", " + counted(pkn.edge_count(), "edge");
}

std::string describe_data(const Dataset& data) {
  if (data.experiments.empty()) return "Data: none";
  std::size_t measurements = 0;
  for (const Experiment& experiment : data.experiments)
    for (const TimePoint& point : experiment.points) measurements += point.measurements.size();
  return fmt::format("Data: {}, {}, {}, {}, {}", counted(data.experiments.size(), "experiment"),
                     counted(data.stimuli.size(), "stimulus"), counted(data.inhibitors.size(), "inhibitor"),
                     counted(data.readouts.size(), "readout"), counted(measurements, "measurement"));
}

std::vector<Node> find_control_nodes(const std::vector<std::string>& names, const Problem& problem) {
  const Source option{"--control-nodes", {}, {}};
  NameIndex index(problem.pkn, option);
  std::vector<Node> nodes;
  for (const std::string& name : names) {
    nodes.push_back(index.require(trim(name), 0));
    if (!std::binary_search(problem.data.readouts.begin(), problem.data.readouts.end(), nodes.back()))
      option.fail(0, fmt::format("{} is not a readout, so it has no data to follow", quote(name)));
  }
  sort_unique(nodes);
  return nodes;
}

}  // namespace

std::vector<std::string> Inputs::paths() const {
  std::vector<std::string> result;
  result.reserve(digests.size());
  for (const InputDigest& digest : digests) result.push_back(digest.path);
  return result;
}

Relations parse_relations(const std::vector<std::string>& assignments) {
  constexpr std::string_view usage = "--relation WORD=1, WORD=-1 or WORD=0";
  Relations relations;
  for (const std::string& assignment : assignments) {
    const auto [word, sign] = split_assignment(assignment, usage);
    if (!is_one_of(sign, {"1", "+1", "-1", "0"}))
      throw InputError(fmt::format("expected {}, not {}", usage, quote(assignment)));
    relations[word] = std::stoi(sign);
  }
  return relations;
}

void ProblemOptions::declare(Parser& parser) {
  parser.add("PKN", pkn_path, "Prior-knowledge network: SIF, or a model as .bnet or SBML-qual").required();
  parser.add("DATA", data_path, "Time series in MIDAS format, or EMPTY for none").required();
  parser
      .add("--normalize", normalize,
           "Bring raw intensities into [0, 1]: by each readout's largest value, or as fold changes")
      .choices({"none", "max", "fold"});
  parser.add("--threshold", threshold, "The value from which a measurement reads as 1").range(0, 1);
  parser.add("--cell-line", cell_line, "The cell line to use, if the data have several");
  parser.add("--rename", renames, "OLD=NEW: the data's OLD is the PKN's NEW");
  parser.add("--relation", relations, "WORD=1, -1 or 0 (either): the sign of a relation in the SIF file");
  parser.add("--replicates", replicates, "Average repeated rows, or make the k-th repeats an experiment")
      .choices({"average", "separate"});
  parser.add("--unapplied-stimuli", unapplied_stimuli, "A stimulus with regulators, where it is not applied")
      .choices({"free", "off"});
  parser.add("--time-from", time_from, "Leave out earlier times");
  parser.add("--time-to", time_to, "Leave out later times");
  parser.add("--readouts", readouts, "Use only these readouts: a,b");
  parser.add("--experiments", experiments,
             "Use only these experiments, by the numbers or names that check lists: 1,3");
  parser.add("--drop-treatments", dropped_treatments,
             "Leave out these treatments and the conditions that apply them: a,b");
  parser.add("--partial-bn", partial_bn_path,
             "File of known functions, with lines such as: node = a+!b | c..");
  parser.add("--fixpoints", fixpoints_path, "File of steady states: a node a row, a state a column");
  parser.add("--control-nodes", control_nodes,
             "Readouts that follow their data and need no explanation: a,b");
  parser.flag("--compress", compress,
              "Remove unobservable and uncontrollable nodes, and bypass unmeasured chains");
}

MidasOptions ProblemOptions::midas() const {
  MidasOptions options;
  options.normalization = normalize == "max"    ? Normalization::max
                          : normalize == "fold" ? Normalization::fold
                                                : Normalization::none;
  options.threshold = threshold;
  options.cell_line = cell_line;
  for (const std::string& rename : renames)
    options.renames.insert(split_assignment(rename, "--rename OLD=NEW"));
  options.separate_replicates = replicates == "separate";
  options.clamp_unapplied_stimuli = unapplied_stimuli == "off";
  options.time_from = time_from;
  options.time_to = time_to;
  options.readouts = readouts;
  options.experiments = experiments;
  options.dropped_treatments = dropped_treatments;
  return options;
}

Inputs ProblemOptions::load() const {
  Inputs inputs;
  auto& [pkn, data, constraints] = inputs.problem;
  Notes& notes = inputs.summary;
  pkn = read_pkn(read_input(inputs, "pkn", pkn_path), parse_relations(relations), notes);
  if (data_path != "EMPTY") data = read_midas(read_input(inputs, "data", data_path), pkn, midas(), notes);
  notes.insert(notes.begin(), {"PKN: " + describe_graph(pkn), describe_data(data)});

  if (!partial_bn_path.empty()) {
    constraints.partial_functions =
        read_partial_functions(read_input(inputs, "partial-bn", partial_bn_path), pkn);
    notes.push_back("Constraint: " + counted(constraints.partial_functions.size(), "partial function"));
  }
  if (!fixpoints_path.empty()) {
    constraints.fixpoints = read_fixpoints(read_input(inputs, "fixpoints", fixpoints_path), pkn);
    notes.push_back("Constraint: " + counted(constraints.fixpoints.size(), "steady state"));
  }
  if (!control_nodes.empty()) {
    constraints.control_nodes = find_control_nodes(control_nodes, inputs.problem);
    notes.push_back("Control nodes: " + listing(names_of(constraints.control_nodes, pkn)));
  }
  if (compress) {
    const Compression& done = inputs.compression.emplace(boolfit::compress(inputs.problem));
    notes.push_back(fmt::format("Compressed to {}: {} unobservable, {} uncontrollable, {} bypassed",
                                describe_graph(pkn), done.unobservable.size(), done.uncontrollable.size(),
                                done.bypassed.size()));
  }
  return inputs;
}

Option NetworksOptions::declare(Parser& parser, const std::string& name, const std::string& help) {
  const Option file = parser.add(name, path, help);
  parser.add("--range-from", range_from, "The first row of the networks file to take, counted from 0");
  parser.add("--range-length", range_length, "How many rows to take; 0: all");
  return file;
}

Family NetworksOptions::load(Inputs& inputs) const {
  Pkn& pkn = inputs.problem.pkn;
  const Source source =
      read_input(inputs, "networks", path, model_format(path) ? max_source_bytes : max_networks_bytes);
  Family family;
  if (model_format(source)) {
    if (range_from) source.fail(0, "a model is one network, so --range-from must be 0");
    const Model model = read_model(source, inputs.summary);
    if (!pkn.size()) pkn = model.pkn;
    family = Family(pkn.size());
    family.add(network_over(model, pkn, source));
  } else {
    if (!pkn.size()) pkn = pkn_of_networks(source);
    family = read_networks(source, pkn, {range_from, range_length});
  }
  inputs.summary.push_back(fmt::format("Networks: {}{}", family.size(),
                                       range_from ? fmt::format(", from row {}", range_from) : ""));
  return family;
}

}  // namespace boolfit::cli
