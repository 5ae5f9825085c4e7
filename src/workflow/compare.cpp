#include "boolfit/workflow/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>

#include "boolfit/io/table.hpp"
#include "boolfit/model/rest.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/variants.hpp"

namespace boolfit::workflow {
namespace {

constexpr std::size_t max_data_sets = 32;

std::vector<ProblemRequest> data_sets(const CompareRequest& request) {
  const ProblemRequest& first = request.problem;
  check_exclusive("compare", true, "--compress", first.reading.compress == true);
  check_exclusive("compare", true, "--partial-bn and --fixpoints", first.partial_bn || first.fixpoints);
  check_exclusive("compare", true, "a problem in memory", first.value.has_value());
  check_exclusive("--cell-lines", !request.cell_lines.empty(), "--cell-line and further data files",
                  !request.others.empty() || !first.reading.cell_line.empty());
  const std::size_t count =
      request.cell_lines.empty() ? request.others.size() + 1 : request.cell_lines.size();
  if (count < 2 || count > max_data_sets || !first.pkn || !first.data)
    throw OptionError(fmt::format("give a PKN, and from 2 to {} data files or --cell-lines", max_data_sets));
  // A pipe cannot be read twice.
  std::vector<ProblemRequest> sets(1, first);
  sets[0].pkn = *first.pkn.read();
  sets[0].data = *first.data.read();
  sets.resize(count, sets[0]);
  for (std::size_t k = 0; k < request.others.size(); ++k) sets[k + 1].data = *request.others[k].read();
  for (std::size_t k = 0; k < request.cell_lines.size(); ++k)
    sets[k].reading.cell_line = request.cell_lines[k];
  return sets;
}

/// Gives every problem the treatments and readouts of all. A stimulus that a data set lacks was not applied.
void harmonise(std::vector<Problem>& problems) {
  Dataset all;
  for (const Problem& problem : problems) {
    all.stimuli.append_range(problem.data.stimuli);
    all.inhibitors.append_range(problem.data.inhibitors);
    all.readouts.append_range(problem.data.readouts);
  }
  for (auto* nodes : {&all.stimuli, &all.inhibitors, &all.readouts}) sort_unique(*nodes);
  for (Problem& problem : problems) {
    all.experiments = std::move(problem.data.experiments);
    for (Experiment& experiment : all.experiments)
      for (const Node node : all.stimuli)
        if (!std::ranges::binary_search(problem.data.stimuli, node) && !experiment.clamp(node) &&
            (problem.pkn.regulators(node).empty() || problem.constraints.rest != Rest::none))
          experiment.clamps.insert(std::ranges::lower_bound(experiment.clamps, Literal{node, false}),
                                   {node, false});
    problem.data = all;
  }
}

void load_data_sets(const CompareRequest& request, CompareResult& result, const Job& job) {
  std::vector<ProblemRequest> sets = data_sets(request);
  std::vector<Inputs> loaded;
  loaded.reserve(sets.size());
  for (const ProblemRequest& set : sets) loaded.push_back(load_problem(set, job.flag(), request.factor));
  // Scores compare only under the same rules.
  const bool some_restless =
      std::ranges::any_of(loaded, [](const Inputs& one) { return one.reading.rest == Rest::end; });
  Inputs& all = result.inputs;
  for (std::size_t k = 0; k < sets.size(); ++k) {
    if (some_restless && loaded[k].reading.rest != Rest::end) {
      sets[k].reading.rest = Rest::end;
      loaded[k] = load_problem(sets[k], job.flag(), request.factor);
    }
    const std::string& name =
        result.names.emplace_back(request.cell_lines.empty() ? sets[k].data.name() : request.cell_lines[k]);
    if (loaded[k].problem.data.experiments.empty()) throw InputError(name + " has no experiments");
    for (const std::string& line : loaded[k].summary) {
      const auto has_line = [&](const Inputs& other) { return std::ranges::contains(other.summary, line); };
      if (!std::ranges::all_of(loaded, has_line))
        all.summary.push_back(fmt::format("{}: {}", name, line));
      else if (k == 0)
        all.summary.push_back(line);
    }
    for (const InputDigest& digest : loaded[k].digests)
      if (k == 0 || (digest.role == "data" && request.cell_lines.empty())) all.digests.push_back(digest);
    result.problems.push_back(loaded[k].problem);
  }
  harmonise(result.problems);
  all.problem = pooled(result.problems);
  all.reading = loaded.front().reading;
  all.factor = loaded.front().factor;
}

/// Empty where the network does not use the node.
std::optional<std::string> function_in(const CompareResult& result, const Wiring& wiring, std::size_t k,
                                       Node node) {
  const auto& [network, rest] = wiring.networks[k].draft;
  if (!used_nodes(network, result.problems[k].data)[node]) return std::nullopt;
  if (network.functions[node].empty())
    return rest.empty() ? "never changes" : rest[node] ? "always on" : "always off";
  return formula(network.functions[node], result.inputs.problem.pkn);
}

/// What the separate networks pay together.
Wiring apart(const Comparison& found) {
  Wiring sum;
  for (const Fitted& fitted : found.separate) {
    sum.weight += fitted.weight;
    sum.size += fitted.draft.network.size();
    sum.score += fitted.score;
  }
  return sum;
}

void write_functions(OutputFile& file, const CompareResult& result) {
  const Pkn& pkn = result.inputs.problem.pkn;
  const Wiring& wiring = result.found.rewired;
  file.write("node,differs,data,function\n");
  for (Node node = 0; node < pkn.size(); ++node)
    for (std::size_t k = 0; k < result.names.size(); ++k)
      if (const auto function = function_in(result, wiring, k, node);
          function && !std::ranges::binary_search(result.inputs.problem.data.stimuli, node))
        file.write(fmt::format("{},{},{},{}\n", csv_cell(pkn.name(node)),
                               std::ranges::contains(wiring.differing, node), csv_cell(result.names[k]),
                               csv_cell(*function)));
  file.commit();
}

Json totals_json(const Wiring& wiring) {
  return {{"score", wiring.score}, {"weight", wiring.weight}, {"size", wiring.size}};
}

Json differences_json(const CompareResult& result, const Wiring& wiring) {
  auto list = Json::array();
  for (const Node node : wiring.differing) {
    auto functions = Json::array();
    for (std::size_t k = 0; k < result.names.size(); ++k)
      functions.push_back(to_json(function_in(result, wiring, k, node)));
    list.push_back({{"node", result.inputs.problem.pkn.name(node)}, {"functions", std::move(functions)}});
  }
  return list;
}

}  // namespace

CompareResult compare(const CompareRequest& request, const Monitor& monitor) {
  check_variants(request);
  Job job(monitor, request.limits.time_limit);
  CompareResult result;
  load_data_sets(request, result, job);
  const CompareOptions options{variant_options(request, result, job), result.evidence, step_reporter(job)};
  Outputs outputs(result.inputs.paths());
  OutputFile* table = outputs.open(request.output_path);
  job.start(result.inputs.summary);
  result.found = compare_data(result.problems, options);
  if (table) write_functions(*table, result);
  result.seconds = job.seconds();
  return result;
}

std::string summary(const CompareResult& result) {
  const Comparison& found = result.found;
  const Pkn& pkn = result.inputs.problem.pkn;
  const Wiring& rewired = found.rewired;
  const Wiring separate = apart(found);
  std::string text = price_line(result) + "\n  misfit  size  score\n";
  const auto row = [&](const Wiring& wiring, std::string_view what) {
    text += fmt::format("  {:6}  {:4}  {:5}  {}\n", wiring.weight, wiring.size, wiring.score, what);
  };
  row(separate, std::ranges::contains(found.optimal, false) ? "a network for each (not proved best)"
                                                            : "a network for each (proved best)");
  row(found.shared, "one shared network");
  if (rewired.differences) row(rewired, "shared, but for " + counted(rewired.differing.size(), "node"));
  text += found.shared.weight > separate.weight
              ? fmt::format("\nSharing one network adds {} to the misfit.\n",
                            found.shared.weight - separate.weight)
              : "\nSharing one network adds nothing to the misfit.\n";
  text += fmt::format("{} takes {} off the score (--evidence){}\n",
                      rewired.differences ? "The fewest functions found to differ, if each difference"
                                          : "No function was found to differ: no difference",
                      result.evidence, rewired.differences ? ":" : ".");
  for (const Node node : rewired.differing) {
    text += fmt::format("\n  {}\n", pkn.name(node));
    for (std::size_t k = 0; k < result.names.size(); ++k) {
      const std::string function = function_in(result, rewired, k, node).value_or("not used");
      text += fmt::format("    in {}: {}\n", result.names[k], function);
    }
  }
  if (rewired.differences) text += '\n';
  for (std::size_t k = 0; k < result.names.size(); ++k)
    if (const auto suspects = explained(found.shared.networks[k], rewired.networks[k], result.factor);
        !suspects.empty())
      text += fmt::format("In {}, that explains {}.\n", result.names[k],
                          describe_measurements(suspects, result.problems[k]));
  for (const Wiring& other : found.alternatives)
    text += fmt::format("Differences in {} do about as well (score {}).\n",
                        boost::join(names_of(other.differing, pkn), " and "), other.score);
  return text + "The shared networks are the best found, and are not proved best.\n";
}

std::string json(const CompareResult& result) {
  const Comparison& found = result.found;
  auto sets = Json::array(), alternatives = Json::array();
  for (std::size_t k = 0; k < result.names.size(); ++k)
    sets.push_back({{"name", result.names[k]},
                    {"score", found.separate[k].score},
                    {"weight", found.separate[k].weight},
                    {"optimal", bool{found.optimal[k]}},
                    {"shared_weight", found.shared.networks[k].weight},
                    {"explained", measurements_json(explained(found.shared.networks[k],
                                                              found.rewired.networks[k], result.factor),
                                                    result.problems[k])}});
  for (const Wiring& other : found.alternatives)
    alternatives.push_back({{"score", other.score}, {"differences", differences_json(result, other)}});
  Json json = json_header("boolfit-comparison", result.inputs.digests);
  json.update({{"size_price", result.size_price},
               {"evidence", result.evidence},
               {"data", std::move(sets)},
               {"separate", totals_json(apart(found))},
               {"shared", totals_json(found.shared)},
               {"rewired", totals_json(found.rewired)},
               {"cost", found.shared.weight - apart(found).weight},
               {"differences", differences_json(result, found.rewired)},
               {"alternatives", std::move(alternatives)}});
  return json_text(json) + '\n';
}

}  // namespace boolfit::workflow
