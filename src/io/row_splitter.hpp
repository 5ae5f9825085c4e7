#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

namespace boolfit {

/// Whether a spreadsheet would run this text, once any leading apostrophes are gone.
inline bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != text.npos && std::string_view("=+-@\t\r").find(text[first]) != text.npos;
}

/// In CSV's quotation marks.
std::string csv_quoted(std::string_view text);

/// libcsv, fed a line at a time so that every row has a line number. A space as the separator stands for any
/// run of white space.
class RowSplitter {
 public:
  RowSplitter() { csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL); }
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  /// Returns false while a quoted cell is open, and the row goes on in the next line.
  bool feed(std::string_view line, char separator);
  /// The row just completed: unquoted and trimmed. Valid until the next call.
  std::vector<std::string_view>& cells() { return cells_; }
  /// One line on its own, without the empty cells at its end. No cells if it leaves a quotation open.
  std::vector<std::string_view>& split(std::string_view line, char separator);
  /// The same without any empty cells.
  std::vector<std::string_view>& words(std::string_view line, char separator);

 private:
  csv_parser parser_{};
  std::string text_, spaced_;
  std::size_t used_ = 0;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
  bool complete_ = true, skip_empty_ = false;
};

}  // namespace boolfit
