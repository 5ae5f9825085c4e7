#include "io/row_splitter.hpp"

#include <cstring>
#include <new>

#include "io/text.hpp"

namespace boolfit {

std::string csv_quoted(std::string_view text) {
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

bool RowSplitter::feed(std::string_view line, char separator) {
  if (complete_) {
    used_ = 0;
    ends_.clear();
  }
  complete_ = false;
  skip_empty_ = separator == ' ';
  if (skip_empty_) {
    spaced_ = line;
    std::replace(spaced_.begin(), spaced_.end(), '\t', ' ');
    line = spaced_;
  }
  // The callbacks are called from C, so they must not need memory.
  const std::size_t most_bytes = used_ + csv_get_buffer_size(&parser_) + line.size() + 1;
  if (text_.size() < most_bytes) text_.resize(2 * most_bytes);
  ends_.reserve(ends_.size() + std::count(line.begin(), line.end(), separator) + 1);
  const auto on_cell = [](void* bytes, std::size_t size, void* context) {
    RowSplitter& self = *static_cast<RowSplitter*>(context);
    if (!bytes && self.skip_empty_) return;
    if (size) std::memcpy(self.text_.data() + self.used_, bytes, size);
    self.ends_.push_back(self.used_ += size);
  };
  const auto on_row = [](int, void* context) { static_cast<RowSplitter*>(context)->complete_ = true; };
  csv_set_delim(&parser_, separator);
  // libcsv's buffer grows by this much at a time.
  csv_set_blk_size(&parser_, std::max<std::size_t>(128, csv_get_buffer_size(&parser_)));
  for (const std::string_view part : {line, std::string_view("\n")})
    if (!part.empty() && csv_parse(&parser_, part.data(), part.size(), on_cell, on_row, this) != part.size())
      throw std::bad_alloc();
  if (!complete_) return false;

  cells_.resize(ends_.size());
  for (std::size_t i = 0, begin = 0; i < ends_.size(); begin = ends_[i++]) {
    std::string_view cell = trim({text_.data() + begin, ends_[i] - begin});
    if (cell.starts_with('\'') && looks_like_formula(cell)) cell.remove_prefix(1);
    cells_[i] = cell;
  }
  return true;
}

std::vector<std::string_view>& RowSplitter::split(std::string_view line, char separator) {
  if (!feed(line, separator)) {
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    complete_ = true;
    cells_.clear();
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

std::vector<std::string_view>& RowSplitter::words(std::string_view line, char separator) {
  std::erase(split(line, separator), std::string_view());
  return cells_;
}

}  // namespace boolfit
