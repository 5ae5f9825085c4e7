#include "boolfit/io/constraints.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>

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

bool is_known_value(std::string_view cell) { return !cell.empty() && parse_flag(cell); }
bool is_unknown_value(std::string_view cell) { return is_missing(cell) || parse_cell_number(cell) == -1.0; }
bool is_state_value(std::string_view cell) { return is_known_value(cell) || is_unknown_value(cell); }

/// A row of a file of steady states, from its first cell that is not empty.
struct StateRow {
  StateRow(std::size_t number, Cells cells) : line(number) {
    const auto first = std::ranges::find_if_not(cells, &std::string_view::empty);
    if (first == cells.end()) return;
    name = *first;
    values.assign(first + 1, cells.end());
  }

  auto filled() const { return values | std::views::filter(std::not_fn(&std::string::empty)); }
  std::ptrdiff_t width() const { return std::ranges::distance(filled()); }
  bool is_certain(NameIndex& names) const {
    return std::ranges::any_of(filled(), is_state_value) && names.find(name, line);
  }
  /// Whether it is meant as a node's row, though its name or its values may be wrong.
  bool is_likely(NameIndex& names) const {
    return width() > 0 && (std::ranges::all_of(values, is_state_value) || names.find(name, line));
  }

  std::size_t line;
  std::string name;
  std::vector<std::string> values;
};

std::vector<StateRow> state_rows(const Source& source, NameIndex& names) {
  auto first = find_header(source, [&](Cells cells) { return StateRow(0, cells).is_certain(names); });
  if (!first) first = find_column_names(source);
  std::vector<StateRow> rows;
  RowSplitter splitter;
  scan_all_rows(source, first ? first->separator : ' ', [&](std::size_t line, Cells cells) {
    StateRow row(line, cells);
    if (is_comment(row.name)) return;
    // caspots splits at any white space, so typed files mix tabs and spaces.
    if (row.name.contains(' ') && !names.find(row.name, line)) {
      StateRow words(line, splitter.split(row.name, ' '));
      if (words.is_certain(names)) {
        words.values.append_range(row.values);
        row = std::move(words);
      }
    }
    rows.push_back(std::move(row));
  });
  return rows;
}

/// Where the title ends. A faulty first row must not pass for a part of it.
std::size_t first_state_row(const std::vector<StateRow>& rows, NameIndex& names) {
  const auto certain = std::ranges::find_if(rows, [&](const StateRow& row) { return row.is_certain(names); });
  const auto first = std::find_if(rows.begin(), certain, [&](const StateRow& row) {
    return row.is_likely(names) && (certain == rows.end() || row.width() == certain->width() ||
                                    row.values.size() == certain->values.size());
  });
  return first - rows.begin();
}

/// The positions among the rows' values at which any row has something.
std::set<std::size_t> filled_columns(std::span<const StateRow> rows) {
  std::set<std::size_t> columns;
  for (const StateRow& row : rows)
    for (std::size_t i = 0; i < row.values.size(); ++i)
      if (!row.values[i].empty()) columns.insert(i);
  return columns;
}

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

std::vector<std::vector<Literal>> read_fixpoints(const Source& source, const Pkn& pkn, Notes* notes) {
  OneLineEach nodes(pkn, source);
  const std::vector<StateRow> all = state_rows(source, nodes.names);
  const std::size_t title = first_state_row(all, nodes.names);
  const std::span rows = std::span(all).subspan(title);
  if (rows.empty())
    source.fail(0,
                "no steady state in this file; each row needs a node's name, then 0, 1 or -1 for each state, "
                "between commas, semicolons, tabs or spaces");
  if (title && notes)
    notes->push_back(fmt::format("Steady states: {} above line {} skipped as a title", counted(title, "row"),
                                 rows.front().line));

  const std::set<std::size_t> columns = filled_columns(rows);
  const std::size_t width = *columns.rbegin() + 1;
  std::vector<std::vector<Literal>> fixpoints(columns.size());
  for (const StateRow& row : rows) {
    if (is_state_value(row.name) && !nodes.names.find(row.name, row.line))
      source.fail(row.line, "this row does not start with a node's name");
    const Node node = nodes.claim(row.name, row.line);
    for (const std::string& cell : row.values)
      if (!is_state_value(cell))
        source.fail(
            row.line,
            fmt::format("{} must be 0, 1 or -1 (unknown){}", quote(cell),
                        nodes.names.find(cell, row.line) ? "; give each node a row, not a column" : ""));
    if (row.values.size() < width)
      source.fail(row.line, fmt::format("{}, but other rows have {}; write -1 where one is unknown",
                                        counted(row.values.size(), "value"), width));
    for (const auto [state, column] : std::views::enumerate(columns))
      if (const std::string& cell = row.values[column]; is_known_value(cell))
        fixpoints[state].push_back({node, parse_flag(cell) == true});
  }
  for (auto& fixpoint : fixpoints) std::sort(fixpoint.begin(), fixpoint.end());
  return fixpoints;
}

}  // namespace boolfit
