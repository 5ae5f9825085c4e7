#include "boolfit/workflow/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "boolfit/io/table.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/variants.hpp"

namespace boolfit::workflow {
namespace {

/// A database knows many nodes that the PKN does not.
std::vector<Edge> read_pool(const SuggestRequest& request, Inputs& inputs) {
  const auto source = inputs.read("pool", request.pool);
  Notes notes;
  const Pkn pool = read_pkn(*source, parse_relations(inputs.reading.relations), notes);
  NameIndex names(inputs.problem.pkn, *source);
  std::vector<std::optional<Node>> ours;
  for (const std::string& name : pool.names()) ours.push_back(names.find(name, 0));
  std::vector<Edge> edges;
  for (Node node = 0; node < pool.size(); ++node)
    for (const auto [regulator, sign] : pool.regulators(node))
      if (const auto from = ours[regulator], to = ours[node]; from && to)
        edges.push_back({{*from, sign}, *to});
  sort_unique(edges);
  if (edges.empty()) source->fail(0, "none of its edges joins two nodes of the PKN; are the names the same?");
  inputs.summary.push_back(fmt::format("Pool: {}, of which {} between nodes of the PKN",
                                       counted(pool.edge_count(), "edge"), edges.size()));
  for (const std::string& note : notes) inputs.summary.push_back("Pool: " + note);
  return edges;
}

int sign_of(Edge edge) { return edge.regulator.value ? 1 : -1; }

std::string new_function(const Suggestion& suggestion, const Pkn& pkn) {
  return formula(suggestion.fitted.draft.network.functions[suggestion.edge.target], pkn);
}

void write_suggestions(OutputFile& file, const SuggestResult& result) {
  const Problem& problem = result.inputs.problem;
  file.write("rank,source,sign,target,gain,proved,function,explains\n");
  for (const Suggestion& one : result.found.edges)
    file.write(fmt::format(
        "{},{},{},{},{},{},{},{}\n", one.rank, csv_cell(problem.pkn.name(one.edge.regulator.node)),
        sign_of(one.edge), csv_cell(problem.pkn.name(one.edge.target)), one.gain, one.proved,
        csv_cell(new_function(one, problem.pkn)), csv_cell(describe_measurements(one.explains, problem))));
  file.commit();
}

std::string describe_rank(std::span<const Suggestion> edges, const Problem& problem) {
  constexpr std::size_t most = 6;
  const Pkn& pkn = problem.pkn;
  std::string text = fmt::format("\n{}. {} {}:\n", edges.front().rank,
                                 edges.size() > 1 ? "Any one of these explains" : "This explains",
                                 describe_measurements(edges.front().explains, problem));
  for (const Suggestion& one : edges | std::views::take(most))
    text +=
        fmt::format("   {} {} {}: gain {}{}, with {} = {}\n", pkn.name(one.edge.regulator.node),
                    one.edge.regulator.value ? "activates" : "inhibits", pkn.name(one.edge.target), one.gain,
                    one.proved ? " (proved)" : "", pkn.name(one.edge.target), new_function(one, pkn));
  if (edges.size() > most) text += fmt::format("   and {} more\n", edges.size() - most);
  return text;
}

}  // namespace

SuggestResult suggest(const SuggestRequest& request, const Monitor& monitor) {
  check_variants(request);
  Job job(monitor, request.limits.time_limit);
  SuggestResult result;
  result.inputs = load_problem(request.problem, job.flag(), request.factor);
  SuggestOptions options{variant_options(request, result, job), {}, result.evidence, step_reporter(job)};
  if (request.pool) options.pool = read_pool(request, result.inputs);
  Outputs outputs(result.inputs.paths());
  OutputFile* table = outputs.open(request.output_path);
  job.start(result.inputs.summary);
  options.progress = [&](const boolfit::Progress& progress) {
    job.report({progress.phase, progress.best, progress.bound});
  };
  result.found = suggest_edges(result.inputs.problem, options);
  if (table) write_suggestions(*table, result);
  result.seconds = job.seconds();
  return result;
}

std::string summary(const SuggestResult& result) {
  constexpr std::size_t shown_ranks = 5;
  const auto& [base, optimal, tried, edges] = result.found;
  std::string text = price_line(result);
  text += fmt::format("With the PKN as it is, the best score is {} ({}), of which {} is misfit.\n",
                      base.score, optimal ? "proved least" : "not proved least", base.weight);
  if (base.weight < result.evidence)
    return text +
           fmt::format("That leaves nothing to suggest: an edge must take {} off the misfit (--evidence).\n",
                       result.evidence);
  text += fmt::format("Of {} that it lacks, {} found to take at least {} off the misfit (--evidence).\n",
                      counted(tried, "edge"),
                      edges.empty()       ? "none was"
                      : edges.size() == 1 ? "one was"
                                          : fmt::format("{} were", edges.size()),
                      result.evidence);
  if (edges.empty()) return text;
  const auto same_rank = [](const Suggestion& a, const Suggestion& b) { return a.rank == b.rank; };
  for (const auto& rank : edges | std::views::chunk_by(same_rank) | std::views::take(shown_ranks))
    text += describe_rank(rank, result.inputs.problem);
  text += "\nA gain is the fall in score. Unless proved, it is the best found, and an edge can be missed.\n";
  if (edges.back().rank > shown_ranks)
    text += fmt::format("-o FILE lists all {} ranks.\n", edges.back().rank);
  return text;
}

std::string json(const SuggestResult& result) {
  const Problem& problem = result.inputs.problem;
  auto suggestions = Json::array();
  for (const Suggestion& one : result.found.edges)
    suggestions.push_back({{"source", problem.pkn.name(one.edge.regulator.node)},
                           {"target", problem.pkn.name(one.edge.target)},
                           {"sign", sign_of(one.edge)},
                           {"gain", one.gain},
                           {"rank", one.rank},
                           {"proved", one.proved},
                           {"score", one.fitted.score},
                           {"weight", one.fitted.weight},
                           {"function", new_function(one, problem.pkn)},
                           {"explains", measurements_json(one.explains, problem)}});
  Json json = json_header("boolfit-suggestions", result.inputs.digests);
  json.update({{"score", result.found.base.score},
               {"weight", result.found.base.weight},
               {"optimal", result.found.optimal},
               {"size_price", result.size_price},
               {"evidence", result.evidence},
               {"tried", result.found.tried},
               {"suggestions", std::move(suggestions)}});
  return json_text(json) + '\n';
}

}  // namespace boolfit::workflow
