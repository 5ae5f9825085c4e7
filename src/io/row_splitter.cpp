#include "io/row_splitter.hpp"

#include <cstring>
#include <new>

#include "io/text.hpp"

namespace boolfit {

namespace {

inline std::string_view cell_text(std::string_view cell) {
  cell = trim(cell);
  if (cell.starts_with('\'') && looks_like_formula(cell)) cell.remove_prefix(1);
  return cell;
}

}  // namespace

bool RowSplitter::feed(std::string_view line, char separator) {
  if (!complete_ || line.find('"') != line.npos) return feed_quoted(line, separator);
  // With nothing to unquote the cells are views of the line, which is several times faster than copying.
  cells_.clear();
  const char *begin = line.data(), *const end = begin + line.size();
  for (const char* at = begin; at != end; ++at) {
    if (*at != separator) continue;
    const std::string_view cell = cell_text({begin, at});
    cells_.emplace_back(cell.data(), cell.size());
    begin = at + 1;
  }
  cells_.push_back(cell_text({begin, end}));
  return true;
}

bool RowSplitter::feed_quoted(std::string_view line, char separator) {
  if (complete_) {
    used_ = 0;
    ends_.clear();
  }
  complete_ = false;
  const auto on_cell = [](void* bytes, std::size_t size, void* context) {
    RowSplitter& self = *static_cast<RowSplitter*>(context);
    if (self.used_ + size > self.text_.size()) self.text_.resize(2 * (self.used_ + size));
    if (size) std::memcpy(self.text_.data() + self.used_, bytes, size);
    self.ends_.push_back(self.used_ += size);
  };
  const auto on_row = [](int, void* context) { static_cast<RowSplitter*>(context)->complete_ = true; };
  csv_set_opts(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, separator);
  // libcsv's buffer grows by this much at a time.
  csv_set_blk_size(&parser_, std::max<std::size_t>(128, csv_get_buffer_size(&parser_)));
  for (const std::string_view part : {line, std::string_view("\n")})
    if (!part.empty() && csv_parse(&parser_, part.data(), part.size(), on_cell, on_row, this) != part.size())
      throw std::bad_alloc();
  if (!complete_) return false;

  cells_.resize(ends_.size());
  for (std::size_t i = 0, begin = 0; i < ends_.size(); begin = ends_[i++])
    cells_[i] = cell_text({text_.data() + begin, ends_[i] - begin});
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
  if (separator == ' ') {
    spaced_ = line;
    std::replace(spaced_.begin(), spaced_.end(), '\t', ' ');
    line = spaced_;
  }
  std::erase(split(line, separator), std::string_view());
  return cells_;
}

}  // namespace boolfit
