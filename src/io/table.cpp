#include "boolfit/io/table.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <unordered_set>

#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// `1,234` or `1.234`, which is a thousand times more in some countries than in others.
bool may_group_thousands(std::string_view number, char mark) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() >= 5 && number.size() <= 7 && number[0] != '0' && number[number.size() - 4] == mark;
}

bool is_numeric(std::string_view cell) { return parse_cell_number(cell).has_value(); }
std::size_t filled_cells(Cells cells) { return cells.size() - std::ranges::count(cells, ""); }

/// The rows below a header that are not blank, with all the cells that they have.
class RawRows {
 public:
  RawRows(const Source& source, const Header& header)
      : source_(source),
        separator_(header.separator),
        lines_(std::string_view(source.text).substr(header.offset), header.line) {
    lines_.next(line_);
  }

  /// From the top of the file.
  RawRows(const Source& source, char separator)
      : source_(source), separator_(separator), lines_(source.text) {}

  /// Null after the last.
  std::vector<std::string_view>* next() {
    while (lines_.next(line_)) {
      start_ = line_.number;
      while (!splitter_.feed(line_.text, separator_))
        if (!lines_.next(line_)) source_.fail(start_, "a quotation mark is never closed");
      auto& cells = splitter_.cells();
      if (!std::ranges::all_of(cells, &std::string_view::empty)) return &cells;
    }
    return nullptr;
  }

  std::size_t line() const { return start_; }

 private:
  const Source& source_;
  char separator_;
  Lines lines_;
  Line line_;
  std::size_t start_ = 0;
  RowSplitter splitter_;
};

/// Whether the next row that is not blank has as many words as a header of `width`, or a row name besides.
bool next_row_has_words(Lines rest, std::size_t width, RowSplitter& splitter) {
  for (Line line; rest.next(line);) {
    if (trim(line.text).empty()) continue;
    if (trim(line.text).find_first_of("\t;") != line.text.npos) return false;
    const auto& words = splitter.split(line.text, ' ');
    return (words.size() == width || words.size() == width + 1) &&
           std::ranges::none_of(words, [](std::string_view word) { return word.ends_with(','); });
  }
  return false;
}

/// R's write.table starts each row with a name or number of its own, for which the header has no cell.
bool has_row_names(Lines rest, const Header& header, RowSplitter& splitter) {
  std::unordered_set<std::string> names;
  bool fills_last = false;
  for (Line line; rest.next(line);) {
    if (trim(line.text).empty()) continue;
    const std::size_t filled = splitter.split(line.text, header.separator).size();
    if (filled == 0) continue;
    const auto& cells = splitter.cells();
    const auto number = parse_cell_number(cells[0]);
    if (filled > header.names.size() + 1 || (number && (*number < 1 || *number != std::floor(*number))) ||
        !names.emplace(cells[0]).second)
      return false;
    if (filled <= header.names.size() && !line.text.ends_with(header.separator)) return false;
    fills_last |= filled > header.names.size();
  }
  return fills_last;
}

/// One more than the last column in which some row has a number.
std::size_t numeric_width(const Source& source, const Header& header) {
  std::size_t width = 0;
  RawRows rows(source, header);
  while (const auto* cells = rows.next())
    for (std::size_t column = width; column < std::min(cells->size(), header.names.size()); ++column)
      if (is_numeric((*cells)[column])) width = column + 1;
  return width;
}

}  // namespace

std::optional<Header> find_header(const Source& source, const HeaderTest& test, std::size_t last_line) {
  RowSplitter splitter;
  Lines lines(source.text);
  for (Line line; lines.next(line) && line.number <= last_line;) {
    std::optional<Header> header;
    const auto offset = static_cast<std::size_t>(line.text.data() - source.text.data());
    for (const char separator : {',', ';', '\t', ' '}) {
      const std::size_t best = header ? header->names.size() : 0;
      if (separator != ',' && !line.text.contains(separator)) continue;
      if (separator == ' ' && (best > 1 || line.text.contains('\t'))) continue;
      const auto& cells = splitter.split(line.text, separator);
      if (cells.size() <= best || !test(cells)) continue;
      Header found{{cells.begin(), cells.end()}, separator, line.number, offset};
      if (separator != ' ' || next_row_has_words(lines, found.names.size(), splitter))
        header = std::move(found);
    }
    if (!header) continue;
    const bool open_ended = header->separator != ' ' && line.text.ends_with(header->separator);
    if (!open_ended && has_row_names(lines, *header, splitter)) header->names.emplace(header->names.begin());
    return header;
  }
  return std::nullopt;
}

std::optional<Header> find_column_names(const Source& source) {
  std::optional<Header> header = find_header(source, [](Cells cells) { return filled_cells(cells) >= 2; });
  while (header) {
    const std::size_t width =
        header->names.size() - std::count(header->names.begin() + 1, header->names.end(), "");
    auto wider = find_header(source, [&](Cells cells) {
      if (filled_cells(cells) <= width) return false;
      // Columns may be named by their times.
      return std::ranges::none_of(cells, is_numeric) ||
             (filled_cells(cells) > 2 * width && !is_numeric(cells[0]));
    });
    if (!wider || wider->line <= header->line) break;
    // `egf + tnf + meki,0,erk,0.1` has many words, but is a row of the table that has begun.
    if (wider->separator == ' ' && header->separator != ' ') {
      const std::string_view rest = std::string_view(source.text).substr(wider->offset);
      if (RowSplitter().split(rest.substr(0, rest.find('\n')), header->separator).size() >= width) break;
    }
    header = std::move(wider);
  }
  return header;
}

std::size_t scan_rows(const Source& source, const Header& header,
                      const std::function<void(std::size_t line, Cells)>& visit) {
  const auto& names = header.names;
  std::optional<std::size_t> least_width;
  std::size_t comments = 0;
  RawRows rows(source, header);
  while (auto* const row = rows.next()) {
    auto& cells = *row;
    while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
    // Files that were joined end to end repeat their header.
    if (std::ranges::equal(cells, names)) continue;
    if (is_comment(cells[0]) && filled_cells(cells) != names.size() &&
        std::ranges::none_of(cells, is_numeric)) {
      ++comments;
      continue;
    }
    if (cells.size() > names.size())
      source.fail(rows.line(),
                  fmt::format("{} cells, but the header in line {} names only {} columns{}", cells.size(),
                              header.line, names.size(),
                              header.separator == ',' ? "; decimal commas need quotation marks" : ""));
    // Which of a short row's cells is missing, nothing shows.
    if (cells.size() < names.size()) {
      if (!least_width) least_width = numeric_width(source, header);
      if (cells.size() < *least_width)
        source.fail(
            rows.line(),
            fmt::format(
                "{}, but other rows have {}; give each column a cell, with NA where there is no value",
                counted(cells.size(), "cell"), *least_width));
    }
    visit(rows.line(), cells);
  }
  return comments;
}

void scan_all_rows(const Source& source, char separator,
                   const std::function<void(std::size_t line, Cells)>& visit) {
  RawRows rows(source, separator);
  while (const auto* const cells = rows.next()) visit(rows.line(), *cells);
}

void note_comments(std::size_t count, Notes& notes) {
  if (count) notes.push_back(counted(count, "comment row") + " skipped");
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> parse_cell_number(std::string_view cell) {
  constexpr std::string_view minus = "\u2212";
  if (!cell.starts_with(minus) && !cell.contains(',')) return parse_number(cell);
  std::string plain(cell);
  if (cell.starts_with(minus)) plain.replace(0, minus.size(), "-");
  std::replace(plain.begin(), plain.end(), ',', '.');
  return parse_number(plain);
}

bool is_missing(std::string_view cell) {
  return is_one_of(cell, {"", "na", "nan", "n/a", "#n/a", "<na>", "null"});
}

bool is_spreadsheet_error(std::string_view cell) {
  return cell.starts_with('#') && !cell.contains(' ') &&
         (cell.ends_with('!') || cell.ends_with('?') || is_missing(cell));
}

std::optional<bool> parse_switch(std::string_view cell) {
  if (is_one_of(cell, {"yes", "true", "+"})) return true;
  if (is_one_of(cell, {"no", "false", "-"})) return false;
  return std::nullopt;
}

std::optional<bool> parse_flag(std::string_view cell) {
  if (cell.empty() || is_one_of(cell, {"false"})) return false;
  if (is_one_of(cell, {"true"})) return true;
  const auto number = parse_cell_number(cell);
  if (number == 0.0 || number == 1.0) return number == 1.0;
  return std::nullopt;
}

std::optional<double> NumberReader::operator()(std::size_t line, Cells cells, std::size_t column) {
  if (column >= cells.size() || cells[column].empty()) return std::nullopt;
  const std::string_view cell = cells[column];
  const auto refuse = [&](std::string_view cause) {
    source_.fail(line, fmt::format("{} in column {} {}", quote(cell), quote(header_.names[column]), cause));
  };
  if (const auto value = parse_number(cell)) {
    if (may_group_thousands(cell, '.') && marks().decimal_comma)
      refuse("mixes decimal points and commas with other cells; use only one of them");
    return value;
  }
  if (is_missing(cell)) return std::nullopt;
  const auto value = parse_cell_number(cell);
  if (!value) refuse("is not a number; write a plain number, or NA if there is none");
  if (may_group_thousands(cell, ',') &&
      (marks().decimal_point || (header_.separator != ';' && !marks().decimal_comma)))
    refuse("may have a decimal comma or a thousands separator; save the file with plain numbers");
  return value;
}

double NumberReader::required(std::size_t line, Cells cells, std::size_t column) {
  const auto value = (*this)(line, cells, column);
  if (!value) source_.fail(line, fmt::format("this row has no {}", quote(header_.names[column])));
  return *value;
}

const NumberReader::Marks& NumberReader::marks() {
  if (marks_) return *marks_;
  Marks& found = marks_.emplace();
  // Between commas, a number with a comma needs quotation marks.
  if (source_.text.find(header_.separator == ',' ? '"' : ',', header_.offset) == std::string::npos)
    return found;
  scan_rows(source_, header_, [&](std::size_t, Cells cells) {
    for (const std::string_view cell : cells) {
      const std::size_t mark = cell.find_first_of(".,");
      if (mark == cell.npos) continue;
      bool& seen = cell[mark] == '.' ? found.decimal_point : found.decimal_comma;
      seen = seen || ((cell[mark] == '.' || !may_group_thousands(cell, ',')) && parse_cell_number(cell));
    }
  });
  return found;
}

std::string csv_cell(std::string_view text) {
  std::string cell = (looks_like_formula(text) ? "'" : "") + std::string(text);
  return cell.find_first_of(",;\"\t\r\n") == cell.npos ? cell : csv_quoted(cell);
}

}  // namespace boolfit
