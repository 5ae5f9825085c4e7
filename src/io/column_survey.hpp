#pragma once

#include <set>

#include "boolfit/io/table.hpp"

namespace boolfit {

/// What one column of a table holds. Missing values count for nothing.
struct ColumnSurvey {
  /// More different numbers than this are measurements, and not levels of a factor.
  static constexpr std::size_t most_levels = 12;

  bool is_text() const { return texts > numbers; }
  /// Each row has a text of its own.
  bool names_rows() const { return is_text() && words.size() == rows && rows > 1; }
  /// It holds 0 and at most one other number, or words such as yes and no.
  bool is_switch() const {
    return texts ? all_flags : levels.size() <= 2 && (levels.contains(0) || (numbers > 0 && numbers < rows));
  }
  /// Its numbers go up, and go down only to start again.
  bool rises() const { return !texts && !relapses && steps_up >= 2 * (restarts + 1) && 4 * steps_up >= rows; }
  /// Filled only where a block of rows starts, as a spreadsheet saves merged cells.
  bool looks_merged() const { return fills_first && !fills_neighbours && !fills_last; }

  std::size_t rows = 0, numbers = 0, texts = 0;
  std::set<std::string, std::less<>> words;  ///< The different texts.
  std::set<double> levels;                   ///< The different numbers, up to one more than `most_levels`.
  bool all_times = true, all_flags = true;   ///< Of its texts.
  double smallest_unit = 0;                  ///< Among its times, in seconds.
  bool whole = true;                         ///< No number has a fraction.
  bool counts_rows = true;                   ///< 0, 1, 2... or 1, 2, 3...
  bool fills_first = false, fills_neighbours = false, fills_last = false;
  std::size_t steps_up = 0, restarts = 0, relapses = 0;
  double first = 0, last = 0;
};

std::vector<ColumnSurvey> survey_columns(const Source& source, const Header& header);

/// The columns that may be the time: by a sure name, or else by a likely one and their values.
std::vector<std::size_t> time_columns(const Header& header, const std::vector<ColumnSurvey>& surveys);

/// A cell of the time column, which may have a unit. Refuses a row without a time.
double read_time(NumberReader& number, std::size_t line, Cells cells, std::size_t column,
                 const ColumnSurvey& survey);

}  // namespace boolfit
