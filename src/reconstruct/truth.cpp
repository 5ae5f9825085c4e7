#include "boolfit/reconstruct/truth.hpp"

#include <fmt/core.h>

#include "boolfit/io/edge_table.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/io/table.hpp"
#include "boolfit/model/graph.hpp"
#include "io/text.hpp"
#include "reconstruct/series_files.hpp"

namespace boolfit {
namespace {

/// A truth file under its own names.
struct KnownGraph {
  Pkn present;
  std::vector<std::pair<Node, Node>> absent;  // Source, target.
};

KnownGraph read_pairs(const Source& source) {
  std::optional<Header> first = find_header(source, [](Cells cells) {
    return cells.size() >= 2 && !cells[0].empty() && !cells[1].empty() && !cells[0].starts_with('#');
  });
  if (!first)
    source.fail(0,
                "no row is `source, target` or `source, target, 0 or 1` between commas, semicolons or tabs; "
                "a SIF file's name has to end in .sif");
  KnownGraph graph;
  const auto read_row = [&](std::size_t line, Cells cells) {
    if (cells[0].starts_with('#')) return;
    if (cells.size() < 2 || cells[0].empty() || cells[1].empty())
      source.fail(line, "a row needs a source and a target");
    const std::string_view mark = cells.size() > 2 && !cells[2].empty() ? cells[2] : "1";
    const std::optional<bool> real = is_one_of(mark, {"-1", "+", "-"}) ? true : parse_flag(mark);
    const bool is_heading = !real || is_one_of(cells[0], {"source", "from", "regulator"});
    if (line == first->line && is_heading) return;
    if (!real) source.fail(line, quote(mark) + " is neither 1 or -1, for an edge, nor 0, for none");
    const Node from = graph.present.add_node(std::string(cells[0])),
               to = graph.present.add_node(std::string(cells[1]));
    if (*real)
      graph.present.add_edge({from}, to);
    else
      graph.absent.emplace_back(from, to);
  };
  read_row(first->line, std::vector<std::string_view>(first->names.begin(), first->names.end()));
  scan_rows(source, *first, read_row);
  return graph;
}

/// Whether the rows are `source, target[, 0 or 1]`, where 0 says that there is no edge, and not an unknown
/// sign.
bool lists_pairs(const Source& source) {
  if (model_format(source.name)) return false;
  if (!is_edge_table(source)) return true;
  const auto header = find_header(source, [](Cells cells) {
    return (cells.size() == 2 || cells.size() == 3) && is_one_of(cells[0], {"source", "from", "regulator"}) &&
           is_one_of(cells[1], {"target", "to"});
  });
  return header && header->separator != ' ' && !header->names[0].empty();
}

/// The measured nodes with a path to `target` through hidden ones only.
std::vector<Node> measured_causes(const Pkn& graph, Node target,
                                  const std::vector<std::optional<Node>>& variables) {
  std::vector<Node> causes;
  reachable(graph.size(), {target}, [&](Node node, const auto& go) {
    if (const std::optional<Node> variable = variables[node]; variable && node != target)
      return causes.push_back(*variable);
    for (const Literal regulator : graph.regulators(node)) go(regulator.node);
  });
  return causes;
}

}  // namespace

Truth read_truth(const Source& source, const TimeCourses& data, Notes& notes) {
  const KnownGraph graph =
      lists_pairs(source) ? read_pairs(source) : KnownGraph{read_pkn(source, {}, notes), {}};
  const auto variables = reconstruct::match_variables(graph.present, source, "truth", data, notes);
  const std::size_t count = data.variables.size();
  const Truth::Pair unlisted = graph.absent.empty() ? Truth::absent : Truth::unscored;
  Truth truth{std::vector(count, std::vector(count, unlisted))};
  for (const auto& [from, to] : graph.absent)
    if (const auto cause = variables[from], effect = variables[to]; cause && effect)
      truth.pairs[*cause][*effect] = Truth::absent;
  for (Node node = 0; node < graph.present.size(); ++node)
    if (const std::optional<Node> effect = variables[node])
      for (const Node cause : measured_causes(graph.present, node, variables))
        truth.pairs[cause][*effect] = Truth::present;

  std::size_t tally[3] = {};
  for (Node from = 0; from < count; ++from) {
    for (Node to = 0; to < count; ++to) {
      if (from == to || data.variables[from].is_input || data.variables[to].is_input)
        truth.pairs[from][to] = Truth::unscored;
      ++tally[truth.pairs[from][to]];
    }
  }
  if (!tally[Truth::present] || !tally[Truth::absent])
    source.fail(
        0, fmt::format("among the variables this gives {} and {} without one; scoring needs some of each, "
                       "under the series' names",
                       counted(tally[Truth::present], "edge"), counted(tally[Truth::absent], "pair")));
  return truth;
}

}  // namespace boolfit
