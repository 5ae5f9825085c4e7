#pragma once

#include <functional>
#include <optional>
#include <span>

#include "boolfit/io/source.hpp"

namespace boolfit {

/// A row's cells, unquoted and trimmed. There may be fewer than the header has.
using Cells = std::span<const std::string_view>;
using HeaderTest = std::function<bool(Cells)>;

/// Where a table starts. Rows above it are a title.
struct Header {
  std::vector<std::string> names;
  char separator = ',';
  std::size_t line = 0;    ///< From 1.
  std::size_t offset = 0;  ///< Of its first byte.
};

/// The first row that passes `test` when split on commas, semicolons or tabs, whichever gives the most cells.
std::optional<Header> find_header(const Source& source, const HeaderTest& test);

/// Visits the rows below the header, all but the blank ones. Refuses a row with more cells than the header.
void scan_rows(const Source& source, const Header& header,
               const std::function<void(std::size_t line, Cells)>& visit);

/// Reads the numbers of one table, with decimal points or commas. Refuses a mark that may group thousands.
class NumberReader {
 public:
  NumberReader(const Source& source, const Header& header) : source_(source), header_(header) {}
  /// Empty for a cell that is absent, empty, NA or NaN. Refuses any other text by line and column.
  std::optional<double> operator()(std::size_t line, Cells cells, std::size_t column);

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

/// 0 or 1 in any spelling, such as `1.0` or `TRUE`, or else nothing. An empty cell is 0.
std::optional<bool> parse_flag(std::string_view cell);

/// Users' text as one CSV cell: quoted if need be, and behind an apostrophe if a spreadsheet would run it as
/// a formula. Not for numbers. The readers above take that apostrophe off again.
std::string csv_cell(std::string_view text);

}  // namespace boolfit
