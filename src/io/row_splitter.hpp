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

/// libcsv, fed a line at a time so that every row has a line number.
class RowSplitter {
 public:
  RowSplitter() { csv_init(&parser_, 0); }
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  /// Returns false while a quoted cell is open, and the row goes on in the next line.
  bool feed(std::string_view line, char separator);
  /// The row just completed: unquoted and trimmed. Valid until the next call.
  std::vector<std::string_view>& cells() { return cells_; }
  /// One line on its own, without the empty cells at its end. No cells if it leaves a quotation open.
  std::vector<std::string_view>& split(std::string_view line, char separator);
  /// The same without any empty cells. A space as the separator stands for any white space.
  std::vector<std::string_view>& words(std::string_view line, char separator);

 private:
  bool feed_quoted(std::string_view line, char separator);

  csv_parser parser_{};
  std::string text_, spaced_;
  std::size_t used_ = 0;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
  bool complete_ = true;
};

}  // namespace boolfit
