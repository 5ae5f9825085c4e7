#include "io/midas_rows.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// How far outside [0, 1] a value may lie and still be noise.
constexpr double noise_margin = 0.5;

void average_repeats(std::vector<Measurement>& measurements) {
  const auto by_node = [](const Measurement& a, const Measurement& b) { return a.node < b.node; };
  if (!std::is_sorted(measurements.begin(), measurements.end(), by_node))
    std::stable_sort(measurements.begin(), measurements.end(), by_node);
  auto kept = measurements.begin();
  for (auto first = kept, last = kept; first != measurements.end(); first = last) {
    double mean = 0;
    // A running mean leaves equal repeats exactly as they are.
    for (; last != measurements.end() && last->node == first->node; ++last)
      mean += (last->value - mean) / static_cast<double>(last - first + 1);
    *kept++ = {first->node, mean};
  }
  measurements.erase(kept, measurements.end());
}

class RowReader {
 public:
  RowReader(const Source& source, const MidasColumns& columns, const MidasOptions& options)
      : source_(source),
        columns_(columns),
        options_(options),
        number_(source, columns.header),
        doses_(columns.treatments.size()) {}

  void read(std::size_t line, Cells cells) {
    if (cells[0].starts_with('#') && !is_one_of(cells[0], {"#n/a"}) && !has_labels_first())
      return void(++comments_);
    check_length(line, cells);
    if (!in_chosen_cell_line(cells)) return void(++other_lines_);
    const auto treatments = treatments_of(line, cells);
    if (!treatments) return void(++dropped_);
    Group& group = groups_.try_emplace(*treatments, Group{groups_.size(), {}}).first->second;

    std::vector<Measurement>* sample = nullptr;
    std::optional<double> time;
    std::size_t time_column = cells.size();
    for (const auto& readout : columns_.readouts) {
      const auto value = number_(line, cells, readout.position);
      if (!value) continue;
      if (!sample || readout.time != time_column) {
        const auto own = time_of(line, cells, time_column = readout.time);
        if (!own)
          source_.fail(line, fmt::format("the value of {} has no time; fill in {}", name(readout.position),
                                         name(readout.time)));
        if (own != time) sample = &sample_at(group, *own, line);
        time = own;
      }
      sample->push_back({readout.node, in_range(*value, line, readout.position)});
    }
    if (sample) return;
    if (const auto when = time_of(line, cells, columns_.readouts.front().time)) sample_at(group, *when, line);
  }

  std::vector<Condition> finish(Notes& notes) {
    check_cell_lines();
    const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
      if (count) notes.push_back(fmt::format("{} {}", counted(count, noun), what));
    };
    note(comments_, "comment row", "skipped");
    note(other_lines_, "row", "of other cell lines left out");
    note(dropped_, "row", "left out by --drop-treatments");
    note(short_rows_, "row",
         fmt::format("shorter than the header (first: line {}): the rest counts as empty", first_short_));
    note(unstated_, "treatment cell", "with NA: taken as not applied");
    note(clipped_, "value", "a little outside [0, 1] clipped");
    note(repeats_, "repeated row",
         options_.separate_replicates ? "kept as separate experiments" : "averaged (see --replicates)");
    for (std::size_t i = 0; i < doses_.size(); ++i)
      if (doses_[i] != 0 && doses_[i] != 1)
        notes.push_back(fmt::format("The dose {} of {} counts as applied", doses_[i],
                                    name(columns_.treatments[i].position)));

    std::vector<std::vector<Condition>> ordered(groups_.size());
    for (auto& [treatments, group] : groups_) {
      auto& replicates = ordered[group.order];
      for (auto& [time, moment] : group.moments) {
        for (std::size_t k = 0; k < moment.samples.size(); ++k) {
          if (k == replicates.size()) replicates.push_back({treatments, k, {}});
          average_repeats(moment.samples[k]);
          replicates[k].points.push_back({time, std::move(moment.samples[k])});
        }
      }
    }
    std::vector<Condition> conditions;
    for (auto& replicates : ordered)
      std::move(replicates.begin(), replicates.end(), std::back_inserter(conditions));
    if (conditions.empty()) source_.fail(columns_.header.line, "no row of data is left below this header");
    return conditions;
  }

 private:
  struct Moment {
    std::vector<std::vector<Measurement>> samples;  // By replicate.
    std::size_t last_line = 0;
  };
  struct Group {
    std::size_t order;
    std::map<double, Moment> moments;
  };

  const std::string& name(std::size_t column) const { return columns_.header.names[column]; }

  /// Then `#1` in the first cell names a sample, and starts no comment.
  bool has_labels_first() const {
    const std::string_view prefix = std::string_view(name(0)).substr(0, 3);
    const bool cell_line = !columns_.cell_lines.empty() && columns_.cell_lines[0].position == 0;
    return !cell_line && !is_one_of(prefix, {"tr:", "da:", "dv:"});
  }

  // Spreadsheets may drop a row's last empty cells, but a short row that ends the file unfinished was cut.
  void check_length(std::size_t line, Cells cells) {
    if (cells.size() == columns_.header.names.size()) return;
    if (!short_rows_++) first_short_ = line;
    if (!last_line_) last_line_ = std::count(source_.text.begin(), source_.text.end(), '\n') + 1;
    if (line == last_line_ || cells.size() == 1)
      source_.fail(line, fmt::format("{}, but the header has {} columns; complete the row or remove it",
                                     counted(cells.size(), "cell"), columns_.header.names.size()));
  }

  /// One-hot columns name a row's line. Failing those, the text in such a column does.
  bool in_chosen_cell_line(Cells cells) {
    std::string marked, label;
    for (const auto& [position, line_name] : columns_.cell_lines) {
      const std::string_view cell = position < cells.size() ? cells[position] : "";
      const std::optional<bool> flag = parse_flag(cell);
      if (flag == true || (cell.empty() && columns_.cell_lines.size() == 1))
        marked += (marked.empty() ? "" : "+") + line_name;
      else if (!flag && !is_one_of(cell, {"na", "nan"}))
        label = cell;
    }
    const std::string line = !marked.empty() ? marked : !label.empty() ? label : "unnamed";
    cell_lines_.insert(line);
    if (options_.cell_line.empty()) return cell_lines_.size() == 1;
    const bool chosen = fold_case(line) == fold_case(options_.cell_line);
    met_cell_line_ |= chosen;
    return chosen;
  }

  void check_cell_lines() const {
    const std::string names = listing({cell_lines_.begin(), cell_lines_.end()}, 20);
    if (options_.cell_line.empty() && cell_lines_.size() > 1)
      source_.fail(columns_.header.line,
                   fmt::format("several cell lines are present; choose one with --cell-line: {}", names));
    if (!options_.cell_line.empty() && !met_cell_line_)
      source_.fail(columns_.header.line, fmt::format("no row is of the cell line {}; --cell-line takes: {}",
                                                     quote(options_.cell_line), names));
  }

  /// Empty if a dropped treatment is applied.
  std::optional<std::vector<Literal>> treatments_of(std::size_t line, Cells cells) {
    std::vector<Literal> applied;
    for (std::size_t i = 0; i < columns_.treatments.size(); ++i) {
      const auto& [position, effects] = columns_.treatments[i];
      if (position >= cells.size() || cells[position].empty() ||
          is_one_of(cells[position], {"0", "false", "no"}))
        continue;
      const auto dose = is_one_of(cells[position], {"true", "yes"}) ? 1 : number_(line, cells, position);
      unstated_ += !dose;
      if (!dose || *dose == 0) continue;
      if (effects.empty()) return std::nullopt;
      if (*dose < 0)
        source_.fail(line, fmt::format("{} is {}; write 1 where it is applied and 0 where it is not",
                                       name(position), *dose));
      if (doses_[i] != 0 && doses_[i] != *dose)
        source_.fail(
            line,
            fmt::format(
                "{} has the doses {} and {}, but a Boolean treatment has one; keep the rows of one dose",
                name(position), doses_[i], *dose));
      doses_[i] = *dose;
      applied.insert(applied.end(), effects.begin(), effects.end());
    }
    sort_unique(applied);
    return applied;
  }

  std::optional<double> time_of(std::size_t line, Cells cells, std::size_t column) {
    const auto time = number_(line, cells, column);
    return time || !columns_.common_time ? time : number_(line, cells, *columns_.common_time);
  }

  std::vector<Measurement>& sample_at(Group& group, double time, std::size_t line) {
    Moment& moment = group.moments[time];
    if (moment.last_line != line) {
      if (moment.last_line && std::exchange(last_repeat_, line) != line) ++repeats_;
      if (moment.samples.empty() || options_.separate_replicates) moment.samples.emplace_back();
      moment.last_line = line;
    }
    return moment.samples.back();
  }

  double in_range(double value, std::size_t line, std::size_t column) {
    if ((value >= 0 && value <= 1) || options_.normalization != Normalization::none) return value;
    if (value < -noise_margin || value > 1 + noise_margin)
      source_.fail(
          line,
          fmt::format(
              "{} is {}, far outside [0, 1]; for raw intensities use --normalize fold or --normalize max",
              name(column), value));
    ++clipped_;
    return std::clamp(value, 0.0, 1.0);
  }

  const Source& source_;
  const MidasColumns& columns_;
  const MidasOptions& options_;
  NumberReader number_;
  std::map<std::vector<Literal>, Group> groups_;
  std::vector<double> doses_;
  std::set<std::string> cell_lines_;
  bool met_cell_line_ = false;
  std::size_t comments_ = 0, other_lines_ = 0, dropped_ = 0, short_rows_ = 0, unstated_ = 0, clipped_ = 0,
              repeats_ = 0;
  std::size_t first_short_ = 0, last_line_ = 0, last_repeat_ = 0;
};

}  // namespace

std::vector<Condition> read_conditions(const Source& source, const MidasColumns& columns,
                                       const MidasOptions& options, Notes& notes) {
  RowReader reader(source, columns, options);
  scan_rows(source, columns.header, [&](std::size_t line, Cells cells) { reader.read(line, cells); });
  return reader.finish(notes);
}

}  // namespace boolfit
