#include "boolfit/io/constraints.hpp"

#include <fmt/core.h>

#include "boolfit/io/table.hpp"
#include "io/names.hpp"
#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }

/// Keeps each node to one line of a file.
class OneLineEach {
 public:
  OneLineEach(const Pkn& pkn, const Source& source)
      : names(pkn, source), source_(source), lines_(pkn.size()) {}

  Node claim(std::string_view name, std::size_t line) {
    const Node node = names.require(name, line);
    if (lines_[node])
      source_.fail(line,
                   fmt::format("{} is already in line {}; keep one of the two", quote(name), lines_[node]));
    lines_[node] = line;
    return node;
  }

  NameIndex names;

 private:
  const Source& source_;
  std::vector<std::size_t> lines_;
};

}  // namespace

std::vector<PartialFunction> read_partial_functions(const Source& source, const Pkn& pkn) {
  OneLineEach nodes(pkn, source);
  std::vector<PartialFunction> functions;
  Lines lines(source.text);
  for (Line line; lines.next(line);) {
    if (is_blank_or_comment(line.text)) continue;
    const std::size_t equals = line.text.find('=');
    if (equals == line.text.npos) source.fail(line.number, "expected a line such as: node = a+!b | c..");
    PartialFunction& function = functions.emplace_back();
    function.node = nodes.claim(trim(line.text.substr(0, equals)), line.number);
    const std::string_view terms = trim(line.text.substr(equals + 1));
    if (terms.empty()) continue;
    for (std::string_view text : split(terms, '|')) {
      const bool stem = text.ends_with("..");
      if (stem) text = trim(text.substr(0, text.size() - 2));
      const Term term = stem && text.empty() ? Term() : nodes.names.term(text, function.node, line.number);
      for (const Literal literal : term)
        if (!is_edge(pkn, literal, function.node))
          source.fail(line.number,
                      fmt::format("the PKN has no edge {} {} {}; add it there, or change the term",
                                  pkn.name(literal.node), literal.value ? 1 : -1, pkn.name(function.node)));
      (stem ? function.stems : function.terms).push_back(term);
    }
    sort_unique(function.terms);
    sort_unique(function.stems);
  }
  return functions;
}

std::vector<std::vector<Literal>> read_fixpoints(const Source& source, const Pkn& pkn) {
  OneLineEach nodes(pkn, source);
  std::vector<std::vector<Literal>> fixpoints;
  RowSplitter splitter;
  Lines lines(source.text);
  for (Line line; lines.next(line);) {
    if (is_blank_or_comment(line.text)) continue;
    std::vector<std::string_view> cells;
    for (const char separator : {'\t', ';', ',', ' '}) {
      cells = separator == ' ' ? splitter.words(line.text, separator) : splitter.split(line.text, separator);
      const bool is_name =
          !cells.empty() && (cells[0].find(' ') == cells[0].npos || nodes.names.find(cells[0], line.number));
      if (cells.empty() ||
          (is_name && cells.size() > 1 && parse_number(cells[1]) && parse_number(cells.back())))
        break;
    }
    if (cells.empty() && !line.text.contains('"')) continue;
    if (cells.size() < 2)
      source.fail(line.number, "expected a node's name, then 0, 1 or -1 for each steady state");
    if (fixpoints.empty()) fixpoints.resize(cells.size() - 1);
    if (cells.size() - 1 != fixpoints.size())
      source.fail(line.number, fmt::format("{}, but the rows above have {}; write -1 where one is unknown",
                                           counted(cells.size() - 1, "value"), fixpoints.size()));
    const Node node = nodes.claim(cells[0], line.number);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const auto value = parse_number(cells[i]);
      if (value == 0.0 || value == 1.0)
        fixpoints[i - 1].push_back({node, value == 1.0});
      else if (value != -1.0)
        source.fail(line.number, fmt::format("{} must be 0, 1 or -1 (unknown)", quote(cells[i])));
    }
  }
  if (fixpoints.empty()) source.fail(0, "no steady state in this file");
  for (auto& fixpoint : fixpoints) std::sort(fixpoint.begin(), fixpoint.end());
  return fixpoints;
}

}  // namespace boolfit
