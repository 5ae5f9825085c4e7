#pragma once

#include <set>

#include "io/midas_columns.hpp"

namespace boolfit {

/// The rows that share their cell line and treatments, with values as the file has them.
struct Condition {
  std::string cell_line;            ///< Empty unless several are read.
  std::vector<Literal> treatments;  ///< Sorted: stimuli at 1, inhibitors at 0.
  std::size_t replicate = 0;        ///< From 0; always 0 if repeats are averaged.
  std::vector<TimePoint> points;    ///< Ascending; never empty.
};

/// Gathers the rows of a data file, whatever its layout, into conditions.
class ConditionCollector {
 public:
  struct Sample {
    std::size_t line = 0;
    std::vector<Measurement> measurements;
  };
  struct Group {
    std::size_t order;
    std::map<double, std::map<std::size_t, Sample>> samples;  ///< By time, then by replicate.
  };
  /// A position among the columns' treatments, and its dose, which is not 0.
  using Dose = std::pair<std::size_t, double>;

  ConditionCollector(const Source& source, const MidasColumns& columns, const MidasOptions& options);

  /// Whether `--cell-line` keeps this line's rows. Call it once for each row.
  bool takes(const std::string& cell_line);
  /// The dose in a treatment's cell; 0 where it is not applied.
  double dose(NumberReader& number, std::size_t line, Cells cells, std::size_t column);
  /// Null if a dropped treatment is applied.
  Group* group(std::size_t line, const std::string& cell_line, const std::vector<Dose>& doses);
  /// Without a `replicate`, each further line is a further one.
  static Sample& sample(Group& group, double time, std::size_t line,
                        std::optional<std::size_t> replicate = {});
  void add(Sample& sample, const MidasColumns::Readout& readout, double value, std::size_t line);

  /// In order of appearance.
  std::vector<Condition> finish(Notes& notes);

 private:
  const std::string& name(std::size_t column) const { return columns_.header.names[column]; }
  void check_cell_lines(const std::vector<Condition>& conditions, Notes& notes) const;
  void check_scale() const;

  const Source& source_;
  const MidasColumns& columns_;
  const MidasOptions& options_;
  std::map<std::pair<std::string, std::vector<Literal>>, Group> groups_;
  std::vector<double> doses_;
  std::map<std::string, bool> cell_lines_;  // Whether each is taken.
  std::size_t other_lines_ = 0, dropped_ = 0, unstated_ = 0, values_ = 0, outliers_ = 0;
  struct Outlier {
    std::size_t line, column;
    double value;
  } first_outlier_{};
};

}  // namespace boolfit
