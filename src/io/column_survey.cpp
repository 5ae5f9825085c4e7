#include "io/column_survey.hpp"

#include <cmath>

#include "io/column_names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

void survey_number(ColumnSurvey& survey, double number) {
  if (!survey.numbers++) {
    survey.first = number;
  } else if (number > survey.last) {
    ++survey.steps_up;
  } else if (number < survey.last) {
    ++(number == survey.first ? survey.restarts : survey.relapses);
  }
  survey.last = number;
  survey.whole &= number == std::floor(number);
  survey.counts_rows &= (survey.first == 0 || survey.first == 1) &&
                        number == survey.first + static_cast<double>(survey.numbers - 1);
  if (survey.levels.size() <= ColumnSurvey::most_levels) survey.levels.insert(number);
}

void survey_text(ColumnSurvey& survey, std::string_view text) {
  ++survey.texts;
  if (survey.words.contains(text)) return;
  survey.words.emplace(text);
  survey.all_flags &= parse_switch(text).has_value();
  const auto time = survey.all_times ? parse_time(text) : std::nullopt;
  survey.all_times = time.has_value();
  if (time && time->unit && (!survey.smallest_unit || time->unit < survey.smallest_unit))
    survey.smallest_unit = time->unit;
}

}  // namespace

std::vector<ColumnSurvey> survey_columns(const Source& source, const Header& header) {
  std::vector<ColumnSurvey> surveys(header.names.size());
  std::size_t rows = 0;
  scan_rows(source, header, [&](std::size_t, Cells cells) {
    ++rows;
    for (std::size_t column = 0; column < surveys.size(); ++column) {
      ColumnSurvey& survey = surveys[column];
      const std::string_view cell = cell_at(cells, column);
      survey.fills_first |= rows == 1 && !cell.empty();
      survey.fills_neighbours |= survey.fills_last && !cell.empty();
      survey.fills_last = !cell.empty();
      if (const auto number = parse_cell_number(cell))
        survey_number(survey, *number);
      else if (!is_missing(cell))
        survey_text(survey, cell);
    }
  });
  for (ColumnSurvey& survey : surveys) {
    survey.rows = rows;
    survey.counts_rows &= survey.numbers == rows && rows > 2;
  }
  return surveys;
}

std::vector<std::size_t> time_columns(const Header& header, const std::vector<ColumnSurvey>& surveys) {
  std::vector<std::size_t> sure, likely;
  for (std::size_t column = 0; column < surveys.size(); ++column) {
    const ColumnSurvey& survey = surveys[column];
    if (survey.is_text() && !survey.all_times) continue;
    const TimeName name = time_name(header.names[column]);
    // A gene's values neither rise steadily nor keep to a few levels.
    const bool few_levels = survey.levels.size() <= ColumnSurvey::most_levels && !survey.is_switch() &&
                            2 * survey.levels.size() <= survey.numbers;
    const bool comes_first = column == 0 && is_one_of(header.names[0], {"t"});
    const bool has_units = survey.smallest_unit && survey.is_text() && survey.words.size() > 1 &&
                           survey.words.begin()->front() <= '9';
    if (name == TimeName::surely)
      sure.push_back(column);
    else if (has_units ||
             (name == TimeName::perhaps && (survey.rises() || few_levels || comes_first || survey.is_text())))
      likely.push_back(column);
  }
  return sure.empty() ? likely : sure;
}

double read_time(NumberReader& number, std::size_t line, Cells cells, std::size_t column,
                 const ColumnSurvey& survey) {
  if (column < cells.size() && survey.words.contains(cells[column]))
    if (const auto time = parse_time(cells[column])) return time->in(survey.smallest_unit);
  return number.required(line, cells, column);
}

}  // namespace boolfit
