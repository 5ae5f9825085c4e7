#pragma once

#include <functional>
#include <optional>
#include <span>

#include "boolfit/io/source.hpp"

namespace boolfit {

/// A row's cells, unquoted and trimmed. There may be fewer than the header has.
using Cells = std::span<const std::string_view>;
using HeaderTest = std::function<bool(Cells)>;

/// Empty beyond the row's end.
inline std::string_view cell_at(Cells cells, std::size_t column) {
  return column < cells.size() ? cells[column] : "";
}

/// Where a table starts. Rows above it are a title.
struct Header {
  std::vector<std::string> names;  ///< R gives the column of row names no heading; it gets an empty one here.
  char separator = ',';
  std::size_t line = 0;    ///< From 1.
  std::size_t offset = 0;  ///< Of its first byte.
};

inline constexpr std::size_t max_title_lines = 1000;

/// The first row that passes `test` when split on commas, semicolons or tabs, whichever gives the most cells;
/// or on spaces, as R's write.table has it, if the next row agrees.
std::optional<Header> find_header(const Source& source, const HeaderTest& test,
                                  std::size_t last_line = max_title_lines);
/// The first row of several cells, unless a wider row of names shows that to be a title.
std::optional<Header> find_column_names(const Source& source);

/// Visits the rows below the header, all but blank ones and comments, and returns the number of comments.
/// Refuses a row with more cells than the header, or one that ends before a column in which other rows have
/// numbers.
std::size_t scan_rows(const Source& source, const Header& header,
                      const std::function<void(std::size_t line, Cells)>& visit);
/// Visits every row of the file that is not blank, for a table whose columns need no names.
void scan_all_rows(const Source& source, char separator,
                   const std::function<void(std::size_t line, Cells)>& visit);
void note_comments(std::size_t count, Notes& notes);

/// Reads the numbers of one table, with decimal points or commas. Refuses a mark that may group thousands.
class NumberReader {
 public:
  NumberReader(const Source& source, const Header& header) : source_(source), header_(header) {}
  /// Empty for a cell that is absent, empty, NA or NaN. Refuses any other text by line and column.
  std::optional<double> operator()(std::size_t line, Cells cells, std::size_t column);
  /// The same, but refuses a missing number.
  double required(std::size_t line, Cells cells, std::size_t column);

 private:
  struct Marks {
    bool decimal_point, decimal_comma;
  };
  /// What the rest of the table shows.
  const Marks& marks();

  const Source& source_;
  const Header& header_;
  std::optional<Marks> marks_;
};

/// A finite number with a decimal point, or else nothing.
std::optional<double> parse_number(std::string_view text);

/// The same with a decimal point or comma.
std::optional<double> parse_cell_number(std::string_view cell);

/// Empty, `NA`, `NaN` and the like.
bool is_missing(std::string_view cell);
/// `#N/A`, `#REF!` and the like.
bool is_spreadsheet_error(std::string_view cell);
inline bool is_comment(std::string_view cell) { return cell.starts_with('#') && !is_spreadsheet_error(cell); }

/// `yes` or `no`, `true` or `false`, `+` or `-`, or else nothing.
std::optional<bool> parse_switch(std::string_view cell);

/// 0 or 1 in any spelling, such as `1.0` or `TRUE`, or else nothing. An empty cell is 0.
std::optional<bool> parse_flag(std::string_view cell);

/// Users' text as one CSV cell: quoted if need be, and behind an apostrophe if a spreadsheet would run it as
/// a formula. Not for numbers. The readers above take that apostrophe off again.
std::string csv_cell(std::string_view text);

}  // namespace boolfit
