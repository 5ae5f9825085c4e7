#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "boolfit/io/table.hpp"
#include "boolfit/model/error.hpp"
#include "io/text.hpp"
#include "reconstruct/series_files.hpp"

namespace boolfit::reconstruct {
namespace {

std::size_t filled_cells(Cells cells) { return cells.size() - std::ranges::count(cells, ""); }
bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

/// A spreadsheet's errors, such as `#N/A` and `#REF!`, are none.
bool is_comment(std::string_view cell) {
  const bool is_error = cell.find(' ') == cell.npos && (cell.ends_with('!') || cell.ends_with('?'));
  return cell.starts_with('#') && !is_error && !is_one_of(cell, {"#n/a"});
}

/// The first row of several cells, unless a wider row of names shows that to be a title.
Header find_column_names(const Source& source) {
  std::optional<Header> header = find_header(source, [](Cells cells) { return filled_cells(cells) >= 2; });
  if (!header)
    source.fail(0, "no row has two columns between commas, semicolons or tabs; give each variable a column");
  for (;;) {
    const std::size_t width = header->names.size() - std::ranges::count(header->names, "");
    const auto wider = find_header(source, [&](Cells cells) {
      return filled_cells(cells) > width && std::ranges::none_of(cells, is_number);
    });
    if (!wider) break;
    header = wider;
  }
  if (std::ranges::all_of(header->names, is_number))
    source.fail(header->line, "the first row holds numbers; put a row with the variables' names above it");
  return *header;
}

/// `time`, `Time (h)`, `time_min`, `hours` and the like. `t` is also a gene, so it has to come first.
bool is_time_name(const std::string& name, std::size_t column) {
  const std::string_view word = std::string_view(name).substr(0, name.find_first_of(" _.([/"));
  return is_one_of(word,
                   {"time", "times", "timepoint", "hour", "hours", "minutes", "seconds", "day", "days"}) ||
         (column == 0 && is_one_of(word, {"t"}));
}

class TableReader {
 public:
  TableReader(const Source& source, const SeriesOptions& options, Notes& notes)
      : source_(source),
        options_(options),
        notes_(notes),
        header_(find_column_names(source)),
        number_(source, header_) {}

  TimeCourses read() {
    assign_columns();
    scan_rows(source_, header_, [&](std::size_t line, Cells cells) { read_row(line, cells); });
    if (data_.series.empty()) source_.fail(header_.line, "no row of data follows this header");
    for (std::size_t i = 0; i < data_.series.size(); ++i) {
      const std::size_t rows = data_.series[i].times.size();
      if (options_.series_length && rows != options_.series_length)
        source_.fail(first_lines_[i],
                     fmt::format("the series that starts here has {}, but --series-length is {}",
                                 counted(rows, "row"), options_.series_length));
      if (rows == 1)
        source_.fail(first_lines_[i],
                     "too few samples: this row is a series of its own, and a series needs "
                     "several rows in ascending time");
    }
    if (short_rows_)
      notes_.push_back(counted(short_rows_, "row") + " shorter than the header: the rest counts as missing");
    if (comments_) notes_.push_back(counted(comments_, "comment row") + " skipped");
    return std::move(data_);
  }

 private:
  void assign_columns() {
    const std::vector<std::string>& names = header_.names;
    const std::vector<bool> ignored = find_ignored(names, options_, notes_);
    const bool guess_time = options_.time_column.empty();
    if (!guess_time && !(time_ = find_name(names, options_.time_column)) && options_.time_column != "none")
      source_.fail(header_.line, fmt::format("--time names {}, but the columns are {}",
                                             quote(options_.time_column), listing(names)));
    std::set<std::string> seen;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const std::string& name = names[column];
      if (ignored[column] || column == time_) continue;
      if (name.empty()) {
        unnamed_.push_back(column);
      } else if (!seen.insert(name).second) {
        source_.fail(header_.line,
                     fmt::format("two columns are named {}; rename or remove one", quote(name)));
      } else if (guess_time && is_time_name(name, column)) {
        if (time_)
          source_.fail(header_.line, fmt::format("{} and {} may both be the time; choose one with --time",
                                                 quote(names[*time_]), quote(name)));
        time_ = column;
      } else if (is_one_of(name, {"series", "experiment", "replicate", "condition"})) {
        labels_.push_back(column);
        notes_.push_back(fmt::format("The column {} tells the series apart", quote(name)));
      } else {
        columns_.push_back(column);
        data_.variables.push_back({name});
      }
    }
    notes_.push_back(time_ ? fmt::format("The column {} is the time", quote(names[*time_]))
                           : "There is no time column, so rows count as evenly spaced");
  }

  void read_row(std::size_t line, Cells cells) {
    if (is_comment(cells[0]) && (time_ == 0 || columns_.empty() || columns_[0] == 0))
      return void(++comments_);
    if (++rows_ * columns_.size() > max_series_values)
      source_.fail(line, fmt::format("the limit is {} values", max_series_values));
    check_unnamed_columns(line, cells);
    short_rows_ += !columns_.empty() && cells.size() <= columns_.back();
    const std::optional<double> time = time_ ? number_(line, cells, *time_) : std::nullopt;
    if (time_ && !time) source_.fail(line, fmt::format("this row has no {}", quote(header_.names[*time_])));
    Series& series = series_of(line, cells, time);
    series.times.push_back(time.value_or(series.times.size()));
    try {
      for (std::size_t i = 0; i < columns_.size(); ++i)
        series.values[i].push_back(number_(line, cells, columns_[i]).value_or(NAN));
    } catch (const InputError& error) {
      throw InputError(std::string(error.what()) + ". --ignore leaves a whole column out");
    }
  }

  /// R and pandas write row numbers under an empty name. Anything else there might be the time.
  void check_unnamed_columns(std::size_t line, Cells cells) {
    for (const std::size_t column : unnamed_) {
      if (column >= cells.size() || cells[column].empty()) continue;
      const bool numbers_rows =
          cells[column] == std::to_string(rows_) || cells[column] == std::to_string(rows_ - 1);
      if (column > 0 || (!time_ && !numbers_rows))
        source_.fail(line, fmt::format("column {} has values but no name; name it or remove it", column + 1));
      if (rows_ == 1) notes_.emplace_back("The first column has no name, and is ignored");
    }
  }

  Series& series_of(std::size_t line, Cells cells, std::optional<double> time) {
    std::vector<std::string> label;
    label.reserve(labels_.size());
    for (const std::size_t column : labels_) label.emplace_back(column < cells.size() ? cells[column] : "");
    const auto [entry, is_new] = current_.try_emplace(std::move(label));
    if (is_new || ends_before(data_.series[entry->second].times, line, time)) {
      entry->second = data_.series.size();
      data_.series.emplace_back().values.resize(columns_.size());
      first_lines_.push_back(line);
    }
    return data_.series[entry->second];
  }

  bool ends_before(const std::vector<double>& times, std::size_t line, std::optional<double> time) const {
    if (times.size() == options_.series_length) return true;
    if (!time || *time > times.back()) return false;
    if (*time == times.back())
      source_.fail(line, fmt::format("the time {} is repeated; put each replicate's rows together, or tell "
                                     "them apart in a column named replicate",
                                     *time));
    if (*time > times.front())
      source_.fail(line, fmt::format("the time goes back from {} to {}; sort the rows, or if a series starts "
                                     "here, tell them apart in a column named series",
                                     times.back(), *time));
    return true;
  }

  const Source& source_;
  const SeriesOptions& options_;
  Notes& notes_;
  Header header_;
  NumberReader number_;
  std::optional<std::size_t> time_;
  std::vector<std::size_t> columns_, labels_, unnamed_;
  std::map<std::vector<std::string>, std::size_t> current_;  // The series that each label continues.
  std::vector<std::size_t> first_lines_;
  std::size_t rows_ = 0, short_rows_ = 0, comments_ = 0;
  TimeCourses data_;
};

}  // namespace

TimeCourses read_series_table(const Source& source, const SeriesOptions& options, Notes& notes) {
  return TableReader(source, options, notes).read();
}

}  // namespace boolfit::reconstruct
