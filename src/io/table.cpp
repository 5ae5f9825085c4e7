#include "boolfit/io/table.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

constexpr std::size_t max_title_lines = 1000;

/// `1,234` or `1.234`, which is a thousand times more in some countries than in others.
bool may_group_thousands(std::string_view number, char mark) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() >= 5 && number.size() <= 7 && number[0] != '0' && number[number.size() - 4] == mark;
}

std::optional<double> parse_localized(std::string_view cell) {
  std::string plain(cell);
  if (constexpr std::string_view minus = "\u2212"; cell.starts_with(minus))
    plain.replace(0, minus.size(), "-");
  std::replace(plain.begin(), plain.end(), ',', '.');
  return parse_number(plain);
}

}  // namespace

std::optional<Header> find_header(const Source& source, const HeaderTest& test) {
  RowSplitter splitter;
  Lines lines(source.text);
  std::optional<Header> header;
  for (Line line; !header && lines.next(line) && line.number <= max_title_lines;) {
    for (const char separator : {',', ';', '\t'}) {
      if (header && line.text.find(separator) == line.text.npos) continue;
      const auto& cells = splitter.split(line.text, separator);
      if (cells.size() <= (header ? header->names.size() : 0) || !test(cells)) continue;
      const auto offset = static_cast<std::size_t>(line.text.data() - source.text.data());
      header = Header{{cells.begin(), cells.end()}, separator, line.number, offset};
    }
  }
  return header;
}

void scan_rows(const Source& source, const Header& header,
               const std::function<void(std::size_t line, Cells)>& visit) {
  const auto& names = header.names;
  RowSplitter splitter;
  Lines lines(std::string_view(source.text).substr(header.offset), header.line);
  Line line;
  lines.next(line);
  while (lines.next(line)) {
    const std::size_t start = line.number;
    while (!splitter.feed(line.text, header.separator))
      if (!lines.next(line)) source.fail(start, "a quotation mark is never closed");
    auto& cells = splitter.cells();
    while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
    if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); })) continue;
    // Files that were joined end to end repeat their header.
    if (std::equal(cells.begin(), cells.end(), names.begin(), names.end())) continue;
    if (cells.size() > names.size())
      source.fail(start, fmt::format("{} cells, but the header in line {} names only {} columns{}",
                                     cells.size(), header.line, names.size(),
                                     header.separator == ',' ? "; decimal commas need quotation marks" : ""));
    visit(start, cells);
  }
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<bool> parse_flag(std::string_view cell) {
  if (cell.empty() || is_one_of(cell, {"false"})) return false;
  if (is_one_of(cell, {"true"})) return true;
  const auto number = parse_localized(cell);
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
  if (is_one_of(cell, {"na", "nan", "n/a", "#n/a", "<na>", "null"})) return std::nullopt;
  const auto value = parse_localized(cell);
  if (!value) refuse("is not a number; write a plain number, or NA if there is none");
  if (may_group_thousands(cell, ',') &&
      (marks().decimal_point || (header_.separator != ';' && !marks().decimal_comma)))
    refuse("may have a decimal comma or a thousands separator; save the file with plain numbers");
  return value;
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
      seen = seen || ((cell[mark] == '.' || !may_group_thousands(cell, ',')) && parse_localized(cell));
    }
  });
  return found;
}

std::string csv_cell(std::string_view text) {
  std::string cell = (looks_like_formula(text) ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\"\t\r\n") == cell.npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

}  // namespace boolfit
