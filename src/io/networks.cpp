#include "boolfit/io/networks.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <numeric>

#include "boolfit/io/table.hpp"
#include "io/model_formats.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

struct TermColumn {
  std::size_t position;
  std::string_view target, term;
};

/// Splits `target<-term`, or in the old spelling `term=target`. Names may contain the mark themselves.
std::optional<TermColumn> split_term_name(std::string_view name, bool old_spelling, const Pkn& pkn) {
  const std::string_view mark = old_spelling ? "=" : "<-";
  std::optional<TermColumn> first;
  for (std::size_t at = name.find(mark); at != name.npos; at = name.find(mark, at + 1)) {
    TermColumn column{0, trim(name.substr(0, at)), trim(name.substr(at + mark.size()))};
    if (old_spelling) std::swap(column.target, column.term);
    if (pkn.find(std::string(column.target))) return column;
    if (!first) first = column;
  }
  return first;
}

bool has_arrow(std::string_view name) { return name.contains("<-"); }
bool is_size(std::string_view name) { return is_one_of(name, {"size"}); }

Header networks_header(const Source& source) {
  refuse_foreign_format(source);
  const auto with = [&](auto test) {
    return find_header(source, [&](Cells cells) { return std::any_of(cells.begin(), cells.end(), test); });
  };
  auto header = with(has_arrow);
  if (!header)
    header = with([](std::string_view name) { return name.contains('=') && !name.starts_with("sep="); });
  // The empty network alone has no term column.
  if (!header) header = with(is_size);
  if (!header)
    source.fail(
        0, fmt::format(
               "this is not a networks file: no row has a column such as target<-a+!b. Besides those, {}",
               readable_models));
  return *header;
}

std::vector<TermColumn> term_columns(const Header& header, const Pkn& pkn) {
  const bool old_spelling = std::none_of(header.names.begin(), header.names.end(), has_arrow);
  std::vector<TermColumn> columns;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    const std::string& name = header.names[i];
    const auto column = split_term_name(name, !has_arrow(name), pkn);
    // Beside columns in the present spelling, one such as `weight=0` is a remark.
    if (column && (has_arrow(name) || old_spelling || pkn.find(std::string(column->target))))
      columns.push_back({i, column->target, column->term});
  }
  return columns;
}

/// Along an edge, if there is one.
TargetTerm any_term(const Pkn& pkn) {
  for (Node node = 0; node < pkn.size(); ++node)
    if (!pkn.regulators(node).empty()) return {node, {pkn.regulators(node).front()}};
  return {0, {{0, true}}};
}

}  // namespace

Family read_networks(const Source& source, const Pkn& pkn, RowRange range) {
  const Header header = networks_header(source);
  const std::vector<TermColumn> columns = term_columns(header, pkn);
  NameIndex names(pkn, source);
  Family family(pkn.size());
  std::vector<TermId> ids, row;
  for (const TermColumn& column : columns) {
    const Node target = names.require(column.target, header.line);
    ids.push_back(family.add_term({target, names.term(column.term, target, header.line)}));
  }
  const bool repeats = family.terms().size() < ids.size();
  const std::size_t size_column =
      std::find_if(header.names.begin(), header.names.end(), is_size) - header.names.begin();

  std::size_t rows = 0;
  scan_rows(source, header, [&](std::size_t line, Cells cells) {
    const std::size_t index = rows++;
    if (index < range.from || (range.length && index - range.from >= range.length)) return;
    if (!columns.empty() && cells.size() <= columns.back().position)
      source.fail(line, fmt::format("{}, but the header has {} columns; is the file cut short?",
                                    counted(cells.size(), "cell"), header.names.size()));
    if (columns.empty() && cells.size() > size_column && parse_flag(cells[size_column]) != false)
      source.fail(line, "this network's size is not 0, but no column is named like target<-a+!b");
    row.resize(columns.size());
    std::size_t count = 0, blanks = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = cells[columns[i].position];
      // No branch on 0 or 1, which cannot be predicted.
      unsigned used = cell.size() == 1 ? cell[0] - '0' : 2;
      if (used > 1) {
        const std::optional<bool> flag = parse_flag(cell);
        if (!flag)
          source.fail(line, fmt::format("{} in column {} must be 0 or 1", quote(cell),
                                        quote(header.names[columns[i].position])));
        used = *flag;
        blanks += cell.empty();
      }
      row[count] = ids[i];
      count += used;
    }
    if (blanks && blanks + count < columns.size())
      source.fail(line, "this row has both zeros and empty cells; write 0 or 1 in each");
    row.resize(count);
    if (repeats) sort_unique(row);
    family.add(row);
  });
  if (range.from && range.from >= rows)
    source.fail(0, fmt::format("--range-from {} is past its {}, which count from 0", range.from,
                               counted(rows, "network")));

  // caspo lists every possible term, and few of them are used.
  std::vector<std::size_t> all(family.size());
  std::iota(all.begin(), all.end(), 0);
  return family.select(all);
}

Pkn pkn_of_networks(const Source& source) {
  const Header header = networks_header(source);
  Pkn pkn;
  const auto add = [&](std::string_view name, std::size_t position) {
    if (name.empty() || name.contains('+'))
      source.fail(header.line, fmt::format("cannot tell the names in {} apart; give the PKN with --pkn",
                                           quote(header.names[position])));
    return pkn.add_node(std::string(name));
  };
  for (const TermColumn& column : term_columns(header, pkn)) {
    const Node target = add(column.target, column.position);
    for (const std::string_view literal : split(column.term, '+')) {
      const bool negated = literal.starts_with('!');
      pkn.add_edge({add(trim(literal.substr(negated)), column.position), !negated}, target);
    }
  }
  return pkn;
}

void write_networks(OutputFile& file, const Family& family, const Pkn& pkn) {
  const auto& terms = family.terms();
  std::vector<char> used(terms.size());
  for (std::size_t index = 0; index < family.size(); ++index)
    for (const TermId id : family.row(index)) used[id] = 1;

  std::string zeros;
  std::vector<std::uint32_t> offsets(terms.size()), lengths(terms.size());
  for (TermId id = 0; id < terms.size(); ++id) {
    if (!used[id]) continue;
    file.write(csv_cell(term_name(terms[id], pkn)) + ",");
    offsets[id] = zeros.size();
    lengths[id] = terms[id].term.size();
    zeros += "0,";
  }
  // caspo cannot load a file without a term.
  if (zeros.empty() && pkn.size()) {
    file.write(csv_cell(term_name(any_term(pkn), pkn)) + ",");
    zeros = "0,";
  }
  file.write("size\n");

  std::string line = zeros + std::string(std::numeric_limits<std::size_t>::digits10 + 2, ' ');
  char* const cells = line.data();
  for (std::size_t index = 0; index < family.size(); ++index) {
    std::copy(zeros.begin(), zeros.end(), cells);
    std::size_t size = 0;
    for (const TermId id : family.row(index)) {
      cells[offsets[id]] = '1';
      size += lengths[id];
    }
    char* end = std::to_chars(cells + zeros.size(), cells + line.size(), size).ptr;
    *end++ = '\n';
    file.write({cells, end});
  }
}

}  // namespace boolfit
