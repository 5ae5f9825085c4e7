#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "io/column_names.hpp"
#include "io/column_survey.hpp"
#include "io/text.hpp"
#include "reconstruct/series_files.hpp"

namespace boolfit::reconstruct {
namespace {

Header variable_names_of(const Source& source) {
  std::optional<Header> header = find_column_names(source);
  if (!header)
    source.fail(0, "no row has two columns between commas, semicolons or tabs; give each variable a column");
  if (std::ranges::all_of(header->names,
                          [](const std::string& name) { return name.empty() || parse_cell_number(name); }))
    source.fail(header->line, "the first row holds numbers; put a row with the variables' names above it");
  return std::move(*header);
}

class TableReader {
 public:
  TableReader(const Source& source, const SeriesOptions& options, Notes& notes)
      : source_(source),
        options_(options),
        notes_(notes),
        header_(variable_names_of(source)),
        surveys_(survey_columns(source, header_)),
        number_(source, header_) {}

  TimeCourses read() {
    assign_columns();
    const std::size_t comments =
        scan_rows(source_, header_, [&](std::size_t line, Cells cells) { read_row(line, cells); });
    if (data_.series.empty())
      source_.fail(header_.line, options_.cell_line.empty()
                                     ? "no row of data follows this header"
                                     : "no row is of the cell line " + quote(options_.cell_line));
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
    note_comments(comments + comments_, notes_);
    return std::move(data_);
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { source_.fail(header_.line, message); }
  std::string quoted(std::size_t column) const {
    return header_.names[column].empty() ? fmt::format("number {}", column + 1)
                                         : quote(header_.names[column]);
  }

  /// Returns the other columns that have a time's name.
  std::vector<std::size_t> choose_time(const std::vector<bool>& ignored) {
    const std::string& wanted = options_.time_column;
    if (!wanted.empty()) time_ = find_name(header_.names, wanted);
    if (!wanted.empty() && !time_) {
      if (wanted == "none") return {};
      fail(fmt::format("--time names {}, but the columns are {}", quote(wanted), listing(header_.names)));
    }
    Header offered = header_;
    for (std::size_t column = 0; column < ignored.size(); ++column)
      if (ignored[column] || is_input(column)) offered.names[column].clear();
    std::vector<std::size_t> named = time_columns(offered, surveys_);
    std::erase_if(named, [&](std::size_t column) { return ignored[column]; });
    if (!time_ && named.size() > 1)
      fail(fmt::format("{} and {} may both be the time; choose one with --time", quoted(named[0]),
                       quoted(named[1])));
    if (!time_ && !named.empty()) time_ = named[0];
    for (std::size_t column = 0; column < ignored.size(); ++column)
      if (time_name(offered.names[column]) != TimeName::no && surveys_[column].rises())
        named.push_back(column);
    return named;
  }

  bool is_input(std::size_t column) const {
    return find_name(options_.inputs, header_.names[column]).has_value();
  }

  /// Without a time column, one that counts up or names each row may hold the times.
  void refuse_if_time(std::size_t column) const {
    const ColumnSurvey& survey = surveys_[column];
    if (time_ || !options_.time_column.empty() || is_input(column) || survey.counts_rows) return;
    if (survey.names_rows())
      fail(fmt::format(
          "the column {} gives each row a name, and no column is the time. If the rows are variables, "
          "name the other columns by their times, such as 0min and 10min; if they are evenly spaced "
          "samples, write --time none",
          quoted(column)));
    if (!survey.rises() || !(survey.whole || data_.variables.empty())) return;
    if (header_.names[column].empty())
      fail(fmt::format("the column {} rises from row to row; if it is the time, name it 'time'",
                       quoted(column)));
    fail(fmt::format(
        "the column {0} rises from row to row. Write --time {0} if it is the time, --time none if it is "
        "a variable, or --ignore {0}",
        quoted(column)));
  }

  void assign_columns() {
    const std::vector<std::string>& names = header_.names;
    const std::vector<bool> ignored = find_ignored(names, options_, notes_);
    const std::vector<std::size_t> other_times = choose_time(ignored);
    std::set<std::string> seen;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const std::string& name = names[column];
      const ColumnSurvey& survey = surveys_[column];
      if (ignored[column] || column == time_ || (name.empty() && survey.numbers + survey.texts == 0))
        continue;
      if (!seen.insert(name).second && !name.empty())
        fail(fmt::format("two columns are named {}; rename or remove one", quote(name)));
      const bool is_label = is_replicate_name(name) ||
                            is_one_of(plain_name(name), {"condition", "treatment", "cellline"}) ||
                            (survey.numbers == 0 && survey.texts > 0 && !survey.names_rows());
      if (is_label && !name.empty() && !is_input(column)) {
        labels_.push_back(column);
        if (is_one_of(plain_name(name), {"cellline", "celltype"})) cell_line_ = column;
        notes_.push_back(fmt::format("The column {} tells the series apart", quote(name)));
        continue;
      }
      refuse_if_time(column);
      if (name.empty() && column > 0)
        fail(fmt::format("column {} has values but no name; name it or remove it", column + 1));
      if (name.empty() || survey.names_rows() || (survey.counts_rows && !is_input(column)) ||
          std::ranges::count(other_times, column)) {
        notes_.push_back(
            fmt::format("The column {} names, counts or times the rows, and is ignored", quoted(column)));
      } else {
        columns_.push_back(column);
        data_.variables.push_back({name});
      }
    }
    if (!options_.cell_line.empty() && !cell_line_) fail("--cell-line needs a column named 'cell line'");
    notes_.push_back(time_ ? fmt::format("The column {} is the time", quoted(*time_))
                           : "There is no time column, so rows count as evenly spaced");
  }

  void read_row(std::size_t line, Cells cells) {
    if (is_comment(cells[0]) && (time_ == 0 || columns_.empty() || columns_[0] == 0))
      return void(++comments_);
    if (cell_line_ && !options_.cell_line.empty() &&
        fold_case(cell_at(cells, *cell_line_)) != fold_case(options_.cell_line))
      return;
    if (++rows_ * columns_.size() > max_series_values)
      source_.fail(line, fmt::format("the limit is {} values", max_series_values));
    const std::optional<double> time =
        time_ ? std::optional(read_time(number_, line, cells, *time_, surveys_[*time_])) : std::nullopt;
    Series& series = series_of(line, cells, time);
    series.times.push_back(time.value_or(series.times.size()));
    for (std::size_t i = 0; i < columns_.size(); ++i)
      series.values[i].push_back(number_(line, cells, columns_[i]).value_or(NAN));
  }

  Series& series_of(std::size_t line, Cells cells, std::optional<double> time) {
    std::vector<std::string> label;
    label.reserve(labels_.size());
    for (const std::size_t column : labels_) label.emplace_back(cell_at(cells, column));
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
  std::vector<ColumnSurvey> surveys_;
  NumberReader number_;
  std::optional<std::size_t> time_, cell_line_;
  std::vector<std::size_t> columns_, labels_;
  std::map<std::vector<std::string>, std::size_t> current_;  // The series that each label continues.
  std::vector<std::size_t> first_lines_;
  std::size_t rows_ = 0, comments_ = 0;
  TimeCourses data_;
};

}  // namespace

TimeCourses read_series_table(const Source& source, const SeriesOptions& options, Notes& notes) {
  return TableReader(source, options, notes).read();
}

}  // namespace boolfit::reconstruct
