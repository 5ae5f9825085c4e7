#include "workflow/assessment_record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/output.hpp"
#include "boolfit/io/table.hpp"
#include "io/text.hpp"
#include "workflow/scores.hpp"

namespace boolfit::workflow {
namespace {

struct NamedEdge {
  std::string source, target;
  int sign;
  std::size_t uses;
};

/// The best supported first.
std::vector<NamedEdge> named_edges(const Assessment& assessment, const Pkn& pkn) {
  std::vector<NamedEdge> edges;
  for (const auto& [edge, uses] : assessment.edges)
    edges.push_back({pkn.name(edge.term[0].node), pkn.name(edge.target), edge.term[0].value ? 1 : -1, uses});
  std::ranges::sort(edges, [](const NamedEdge& a, const NamedEdge& b) {
    return std::tie(b.uses, a.source, a.target, a.sign) < std::tie(a.uses, b.source, b.target, b.sign);
  });
  return edges;
}

std::string signal_answer(const Assessment& assessment) {
  const std::optional<double> p = assessment.p_value();
  if (!p) return "Not tested.\n";
  return fmt::format(
      "{} (p = {:.2g}).\n  The best network found scores {}, and lower is better. With each readout's series "
      "shuffled among the\n"
      "  conditions, it scores from {} to {} in {}.\n",
      *p <= 0.05 ? "Yes" : "Not clearly", *p, assessment.score, assessment.shuffled.front(),
      assessment.shuffled.back(), counted(assessment.shuffled.size(), "shuffle"));
}

std::string generalisation_answer(const Score& score) {
  if (!score.measurements)
    return "Not tested: that needs two conditions, with readouts measured at time 0 and later.\n";
  const double forecast = score.rmse(Score::forecast), baseline = score.rmse(score.best_baseline());
  const char* verdict = forecast < 0.9 * baseline    ? "Yes, better than methods that know no network"
                        : forecast <= 1.1 * baseline ? "About as well as methods that know no network"
                                                     : "No, worse than methods that know no network";
  return fmt::format("{}.\nRMSE on conditions that were left out in turn, over {}:\n{}", verdict,
                     counted(score.measurements, "measurement"), score_table(score));
}

std::string edges_answer(const Assessment& assessment, const Pkn& pkn) {
  constexpr double trusted = 0.9, likely = 0.5;
  constexpr std::size_t most_lines = 40;
  if (!assessment.resamples) return "Not tested.\n";
  std::string lines;
  std::size_t firm = 0, shown = 0;
  for (const NamedEdge& edge : named_edges(assessment, pkn)) {
    const double support = assessment.support(edge.uses);
    if (support < likely) break;
    firm += support >= trusted;
    if (++shown <= most_lines)
      lines +=
          fmt::format("  {:.2f}  {} {} {}\n", support, edge.source, edge.sign > 0 ? "->" : "-|", edge.target);
  }
  if (shown > most_lines)
    lines += fmt::format("  and {} more; -o FILE writes them all\n", shown - most_lines);
  return fmt::format(
      "{} of the PKN's {}, with support of {} or more; {} more have at least {}.\n"
      "Support is the share of {} whose fitted network needs the edge. Low support does not disprove "
      "one.\n{}",
      firm, assessment.edges.size(), trusted, shown - firm, likely,
      counted(assessment.resamples, "resampled data set"), lines);
}

}  // namespace

std::string assessment_summary(const Assessment& assessment, const Pkn& pkn) {
  return "\nDo the data say anything about the network? " + signal_answer(assessment) +
         "\nDo its forecasts hold for other conditions? " +
         generalisation_answer(assessment.cross_validation) + "\nWhich edges can be trusted? " +
         edges_answer(assessment, pkn);
}

std::string publish(ListFiles files, const Assessment& assessment, const Pkn& pkn, Json record) {
  record["p_value"] = to_json(assessment.p_value());
  record["score"] = assessment.score;
  record["shuffled_scores"] = assessment.shuffled;
  const Score& score = assessment.cross_validation;
  Json validation;
  if (score.measurements) {
    validation = score_json(score);
    validation["coverage"] = score.coverage();
    validation["measurements"] = score.measurements;
    validation["covered"] = score.covered;
    validation["squares"] = score.squares;
  }
  record["cross_validation"] = std::move(validation);
  record["resamples"] = assessment.resamples;
  Json& edges = record["edges"] = Json::array();
  std::string table = "source,target,sign,support\n";
  for (const auto& [source, target, sign, uses] : named_edges(assessment, pkn)) {
    const double support = assessment.support(uses);
    edges.push_back(
        {{"source", source}, {"target", target}, {"sign", sign}, {"support", support}, {"uses", uses}});
    table += fmt::format("{},{},{},{:.4g}\n", csv_cell(source), csv_cell(target), sign, support);
  }
  std::string text = record_text(record);
  if (files.networks) files.networks->write(table);
  if (files.record) files.record->write(text);
  commit_together({files.networks, files.record});
  return text;
}

Assessment read_assessment(const Field& record, const Pkn& pkn) {
  Assessment assessment;
  assessment.score = record["score"].as<Weight>();
  assessment.shuffled = record["shuffled_scores"].as<std::vector<Weight>>();
  if (const Field validation = record["cross_validation"]; !validation.json().is_null()) {
    Score& score = assessment.cross_validation;
    score.measurements = validation["measurements"].as<std::size_t>();
    score.covered = validation["covered"].as<std::size_t>();
    const auto squares = validation["squares"].as<std::vector<double>>();
    if (squares.size() != score.squares.size()) validation["squares"].fail("a sum for each method");
    std::ranges::copy(squares, score.squares.begin());
  }
  assessment.resamples = record["resamples"].as<std::size_t>();
  const auto node = [&](const Field& name) {
    const std::optional<Node> found = pkn.find(name.as<std::string>());
    if (!found) name.fail("a node of the PKN");
    return *found;
  };
  for (const Field& edge : record["edges"].elements())
    assessment.edges[{node(edge["target"]), {{node(edge["source"]), edge["sign"].as<double>() > 0}}}] =
        edge["uses"].as<std::size_t>();
  return assessment;
}

}  // namespace boolfit::workflow
