#include "io/midas_rows.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace boolfit {
namespace {

class MidasRows {
 public:
  MidasRows(const Source& source, const MidasColumns& columns, const MidasOptions& options)
      : collector(source, columns, options),
        source_(source),
        columns_(columns),
        number_(source, columns.header),
        chosen_(options.cell_line) {}

  void read(std::size_t line, Cells cells) {
    if (is_comment(cells[0]) && !has_labels_first()) return void(++comments);
    const std::string cell_line = cell_line_of(cells);
    if (!collector.takes(cell_line)) return;
    doses_.clear();
    for (std::size_t i = 0; i < columns_.treatments.size(); ++i)
      if (const double dose = collector.dose(number_, line, cells, columns_.treatments[i].position))
        doses_.emplace_back(i, dose);
    ConditionCollector::Group* const group = collector.group(line, cell_line, doses_);
    if (!group) return;

    ConditionCollector::Sample* sample = nullptr;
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
        if (own != time) sample = &ConditionCollector::sample(*group, *own, line);
        time = own;
      }
      collector.add(*sample, readout, *value, line);
    }
    if (sample) return;
    if (const auto when = time_of(line, cells, columns_.readouts.front().time))
      ConditionCollector::sample(*group, *when, line);
  }

  ConditionCollector collector;
  std::size_t comments = 0;

 private:
  const std::string& name(std::size_t column) const { return columns_.header.names[column]; }

  /// Then `#1` in the first cell names a sample, and starts no comment.
  bool has_labels_first() const {
    const std::string_view prefix = std::string_view(name(0)).substr(0, 3);
    const bool cell_line = !columns_.cell_lines.empty() && columns_.cell_lines[0].position == 0;
    return !cell_line && !is_one_of(prefix, {"tr:", "da:", "dv:"});
  }

  /// One-hot columns name a row's line. Failing those, the text in such a column does.
  std::string cell_line_of(Cells cells) const {
    std::string marked, label;
    for (const auto& [position, line_name] : columns_.cell_lines) {
      const std::string_view cell = cell_at(cells, position);
      const std::optional<bool> flag = parse_flag(cell);
      if (flag == true || (cell.empty() && columns_.cell_lines.size() == 1))
        marked += (marked.empty() ? "" : "+") + line_name;
      else if (!flag && !is_missing(cell))
        label = cell;
    }
    // A lone column may number the lines, and then its 1 is a name too.
    if (columns_.cell_lines.size() == 1 && !marked.empty() && chosen_ == "1") return chosen_;
    return !marked.empty() ? marked : !label.empty() ? label : "unnamed";
  }

  std::optional<double> time_of(std::size_t line, Cells cells, std::size_t column) {
    const auto time = number_(line, cells, column);
    return time || !columns_.common_time ? time : number_(line, cells, *columns_.common_time);
  }

  const Source& source_;
  const MidasColumns& columns_;
  NumberReader number_;
  const std::string& chosen_;
  std::vector<ConditionCollector::Dose> doses_;
};

}  // namespace

std::vector<Condition> read_midas_rows(const Source& source, const MidasColumns& columns,
                                       const MidasOptions& options, Notes& notes) {
  MidasRows rows(source, columns, options);
  const std::size_t comments =
      scan_rows(source, columns.header, [&](std::size_t line, Cells cells) { rows.read(line, cells); });
  note_comments(comments + rows.comments, notes);
  return rows.collector.finish(notes);
}

}  // namespace boolfit
