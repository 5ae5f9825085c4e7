#pragma once

#include <map>
#include <optional>

#include "boolfit/io/source.hpp"

namespace boolfit {

struct Variable {
  std::string name;
  bool is_input = false;  ///< It may act on the others, and needs no explanation itself.
};

/// One run of the system.
struct Series {
  std::vector<double> times;                ///< Strictly ascending.
  std::vector<std::vector<double>> values;  ///< By variable, then by time. NaN is not measured.
  std::vector<std::size_t> inhibited;       ///< Variables that have no effect here, whatever they read.
};

struct TimeCourses {
  std::vector<Variable> variables;
  std::vector<Series> series;
  /// Something unknown acts on some variables during this many first steps of each series.
  std::size_t perturbed_steps = 0;
  /// Treatments of the files that are no variables. A PKN needs them, to be read with the same files.
  std::vector<std::string> left_out{};

  std::size_t sample_count() const;
};

inline constexpr std::size_t max_variables = 5000;
inline constexpr std::size_t max_series_values = 10'000'000;
/// The fewest steps, from one sample to the next, that can explain a variable.
inline constexpr std::size_t min_steps = 8;

inline constexpr std::size_t max_screen_times = 24, max_screen_series = 1000, min_screen_steps = 16;

/// Whether these are short series under known treatments: some variable is inhibited, or some input is
/// constant in each series; nothing unknown acts; and the limits above hold, for the times from each series'
/// start.
bool is_screen(const TimeCourses& data);

struct SeriesOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> ignored;
  std::string time_column;        ///< Empty: the column with a usual name for time, if there is one.
  std::size_t series_length = 0;  ///< Rows of each stacked series. 0: a series ends where time goes back.
  std::size_t perturbed_steps = 0;
  std::string cell_line;  ///< Empty: all.
  /// From a treatment to the measured variables that it inhibits, written `a+b`.
  std::map<std::string, std::string> drug_targets{};
};

/// Reads tables with a variable a column or a row, long tables, or MIDAS files. All must name the same
/// variables, in any order. In a screen, the replicates within such a file, other than a table with a
/// variable a column, are averaged. The result has passed `check_time_courses`.
TimeCourses read_time_courses(const std::vector<Source>& sources, const SeriesOptions& options, Notes& notes);

/// Throws InputError for data past the limits, or from which nothing can be learned about some variable.
void check_time_courses(const TimeCourses& data);

}  // namespace boolfit
