#include "boolfit/workflow/inputs.hpp"

#include <fmt/core.h>

#include <numeric>

#include "boolfit/io/constraints.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/model/rest.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/problem_value.hpp"

namespace boolfit::workflow {
namespace {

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

std::string describe_rules(const RestChoice& choice) {
  const std::string start = "cells rest before treatment", end = "a readout that has settled must stay";
  const std::string rules = choice.rest == Rest::both    ? start + ", and " + end
                            : choice.rest == Rest::start ? start
                            : choice.rest == Rest::end
                                ? end
                                : "a network need only be able to make each measured change";
  return fmt::format(
      "Rules (--rest {}): {}{}", rest_name(choice.rest), rules,
      choice.reason.empty() ? "" : ". Cells are not taken to start at rest, since " + choice.reason);
}

void read_constraints(const ProblemRequest& request, Inputs& inputs) {
  auto& [pkn, data, constraints] = inputs.problem;
  Notes& notes = inputs.summary;
  if (request.partial_bn) {
    constraints.partial_functions =
        read_partial_functions(*inputs.read("partial-bn", request.partial_bn), pkn);
    notes.push_back("Constraint: " + counted(constraints.partial_functions.size(), "partial function"));
  }
  if (request.fixpoints) {
    constraints.fixpoints = read_fixpoints(*inputs.read("fixpoints", request.fixpoints), pkn, &notes);
    notes.push_back("Constraint: " + counted(constraints.fixpoints.size(), "steady state"));
  }
  if (!request.reading.control_nodes.empty()) {
    constraints.control_nodes = find_control_nodes(request.reading.control_nodes, inputs.problem);
    notes.push_back("Control nodes: " + listing(names_of(constraints.control_nodes, pkn)));
  }
}

void take_value(const Problem& value, Inputs& inputs) {
  check_problem(value);
  inputs.problem = value;
  inputs.digests.push_back({"problem", "", problem_digest(value)});
  if (inputs.reading.unapplied_stimuli != UnappliedStimuli::off) return;
  for (Experiment& experiment : inputs.problem.data.experiments) {
    for (const Node stimulus : value.data.stimuli)
      if (!experiment.clamp(stimulus))
        experiment.clamps.insert(std::ranges::lower_bound(experiment.clamps, Literal{stimulus, false}),
                                 {stimulus, false});
  }
}

ReadingOptions with_defaults(const ProblemRequest& request) {
  ReadingOptions reading = request.reading;
  if (!reading.rest && request.value && request.value->constraints.rest != Rest::none)
    reading.rest = request.value->constraints.rest;
  // The rules are chosen from the data, but with any data that choice is not `none`.
  const bool rests = reading.rest ? reading.rest != Rest::none : request.data || request.value;
  reading.unapplied_stimuli =
      reading.unapplied_stimuli.value_or(rests ? UnappliedStimuli::off : UnappliedStimuli::free);
  reading.normalize = reading.normalize.value_or(Normalization::none);
  reading.replicates = reading.replicates.value_or(Replicates::average);
  reading.compress = reading.compress.value_or(false);
  return reading;
}

void check(const ProblemRequest& request) {
  if (!request.pkn && !request.value) throw OptionError("no prior-knowledge network is given");
  check_exclusive("a problem in memory", request.value.has_value(), "its files",
                  request.pkn || request.data || request.partial_bn || request.fixpoints);
  check_range("--threshold", request.reading.threshold, 0, 1);
  if (request.reading.normalize == Normalization::raw) throw OptionError("a Boolean fit takes no raw values");
}

Family rows_of(const Family& family, RowRange range, const Pkn& pkn) {
  const auto foreign = [&](const TargetTerm& term) {
    return term.target >= pkn.size() || term.term.empty() ||
           std::ranges::any_of(term.term, [&](Literal literal) { return literal.node >= pkn.size(); });
  };
  if (family.node_count() != pkn.size() || std::ranges::any_of(family.terms(), foreign))
    throw InputError("the networks are not over the nodes of this problem");
  if (range.from && range.from >= family.size())
    throw InputError(
        fmt::format("--range-from {} is past the last of {}", range.from, counted(family.size(), "network")));
  const std::size_t left = family.size() - range.from;
  std::vector<std::size_t> rows(range.length ? std::min(range.length, left) : left);
  std::iota(rows.begin(), rows.end(), range.from);
  return family.select(rows);
}

Family read_family(const NetworksRequest& request, Inputs& inputs) {
  Pkn& pkn = inputs.problem.pkn;
  const auto source = inputs.read("networks", request.file,
                                  model_format(request.file.name()) ? max_source_bytes : max_networks_bytes);
  if (!model_format(*source)) {
    if (!pkn.size()) pkn = pkn_of_networks(*source);
    return read_networks(*source, pkn, request.range);
  }
  if (request.range.from) source->fail(0, "a model is one network, so --range-from must be 0");
  const Model model = read_model(*source, inputs.summary);
  if (!pkn.size()) pkn = model.pkn;
  Family family(pkn.size());
  family.add(network_over(model, pkn, *source));
  return family;
}

}  // namespace

std::shared_ptr<const Source> Inputs::read(const char* role, const Input& input, std::size_t max_bytes) {
  auto source = input.read(max_bytes);
  digests.push_back({role, source->name, source->sha256});
  return source;
}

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

MidasOptions midas_options(const ReadingOptions& reading, int factor) {
  MidasOptions options;
  options.factor = factor;
  options.normalization = reading.normalize.value_or(Normalization::none);
  options.threshold = reading.threshold;
  options.cell_line = reading.cell_line;
  for (const std::string& rename : reading.renames)
    options.renames.insert(split_assignment(rename, "--rename OLD=NEW"));
  options.separate_replicates = reading.replicates == Replicates::separate;
  options.clamp_unapplied_stimuli = reading.unapplied_stimuli == UnappliedStimuli::off;
  options.time_from = reading.time_from;
  options.time_to = reading.time_to;
  options.readouts = reading.readouts;
  options.experiments = reading.experiments;
  options.dropped_treatments = reading.dropped_treatments;
  return options;
}

Inputs load_problem(const ProblemRequest& request, const std::atomic<bool>* cancel,
                    std::optional<int> factor) {
  check(request);
  Inputs inputs;
  inputs.factor = factor.value_or(inputs.factor);
  ReadingOptions& reading = inputs.reading = with_defaults(request);
  auto& [pkn, data, constraints] = inputs.problem;
  Notes& notes = inputs.summary;
  if (request.value) take_value(*request.value, inputs);
  if (request.pkn)
    pkn = read_pkn(*inputs.read("pkn", request.pkn), parse_relations(reading.relations), notes);
  if (request.data)
    data = read_midas(*inputs.read("data", request.data), pkn, midas_options(reading, inputs.factor), notes);
  notes.insert(notes.begin(), {"PKN: " + describe_graph(pkn), describe_data(data)});
  read_constraints(request, inputs);

  const RestChoice rules = reading.rest ? RestChoice{*reading.rest, ""} : choose_rest(inputs.problem);
  reading.rest = constraints.rest = rules.rest;
  if (reading.compress == true) {
    const Compression& done = inputs.compression.emplace(compress(inputs.problem, cancel));
    notes.push_back(fmt::format("Compressed to {}: {} unobservable, {} uncontrollable, {} bypassed",
                                describe_graph(pkn), done.unobservable.size(), done.uncontrollable.size(),
                                done.bypassed.size()));
  }
  if (!data.experiments.empty()) notes.push_back(describe_rules(rules));
  return inputs;
}

Family load_networks(const NetworksRequest& request, Inputs& inputs) {
  if (!request) throw OptionError("no networks are given");
  check_exclusive("a family in memory", request.value.has_value(), "a networks file", bool(request.file));
  check_range("--range-from", request.range.from, 0);
  check_range("--range-length", request.range.length, 0);
  Family family = request.value ? rows_of(*request.value, request.range, inputs.problem.pkn)
                                : read_family(request, inputs);
  inputs.summary.push_back(
      fmt::format("Networks: {}{}", family.size(),
                  request.range.from ? fmt::format(", from row {}", request.range.from) : ""));
  return family;
}

}  // namespace boolfit::workflow
