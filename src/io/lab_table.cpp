#include "io/lab_table.hpp"

#include <fmt/core.h>

#include "io/column_names.hpp"
#include "io/midas_names.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// A long table names a readout in each of its rows, so one slip would split its values.
class ReadoutNames {
 public:
  ReadoutNames(const Source& source, const Pkn* pkn) : source_(source) {
    if (pkn) nodes_.emplace(*pkn, source);
  }

  /// The first spelling of the same node.
  std::string usual_spelling(std::string_view name, std::size_t line) {
    if (!nodes_) {
      if (is_one_of(name, {"total", "sum"}))
        source_.fail(line, fmt::format("{} seems to sum up other rows; remove this row", quote(name)));
      return std::string(name);
    }
    const std::optional<Node> node = nodes_->find(name, line);
    const auto& [similar, was_node] =
        by_letters_.try_emplace(plain_name(name), name, node.has_value()).first->second;
    if (was_node != node.has_value())
      source_.fail(line,
                   fmt::format("the readouts {} and {} differ only in punctuation, and the PKN has just "
                               "one; spell them alike, or remove the other's rows",
                               quote(similar), quote(name)));
    return node ? by_node_.try_emplace(*node, name).first->second : std::string(name);
  }

 private:
  const Source& source_;
  std::optional<NameIndex> nodes_;
  std::map<std::string, std::pair<std::string, bool>> by_letters_;
  std::map<Node, std::string> by_node_;
};

}  // namespace

LabTable::LabTable(const Source& source, LabLayout layout, const Pkn* pkn)
    : source_(source), layout_(std::move(layout)), midas_{{"DA:ALL"}, ',', layout_.header.line, 0} {
  const auto& names = layout_.header.names;
  const auto positions_for = [&](std::string_view cell, LabLayout::Kind kind) {
    std::vector<std::size_t> positions;
    for (const std::string& name : treatment_columns(cell, kind, pkn)) positions.push_back(position_of(name));
    return positions;
  };
  for (const std::size_t column : layout_.switches)
    switches_.push_back(position_of((after_prefix(names[column], "tr") ? "" : "TR:") + names[column]));
  for (const LabLayout::Values& values : layout_.values) {
    column_treatments_.push_back(positions_for(values.condition, LabLayout::Kind::unstated));
    if (layout_.readout) continue;
    // Two columns of one name stay two, so that they are refused.
    column_readouts_.push_back(midas_.names.size());
    midas_.names.push_back("DV:" + names[values.position]);
  }
  ReadoutNames readouts(source, pkn);
  factors_.resize(layout_.factors.size());
  scan_rows(source, layout_.header, [&](std::size_t line, Cells cells) {
    for (std::size_t i = 0; i < factors_.size(); ++i)
      if (const std::string_view cell = cell_at(cells, layout_.factors[i].position);
          !factors_[i].contains(cell))
        factors_[i].emplace(cell, positions_for(cell, layout_.factors[i].kind));
    if (!layout_.readout) return;
    const std::string_view readout = cell_at(cells, *layout_.readout);
    if (readout.empty() || is_spreadsheet_error(readout))
      source.fail(line, "this row does not say what was measured; fill in its readout");
    if (!row_readouts_.contains(readout))
      row_readouts_.emplace(readout, position_of("DV:" + readouts.usual_spelling(readout, line)));
  });
}

std::size_t LabTable::position_of(const std::string& midas_name) {
  const auto [entry, added] = positions_.try_emplace(midas_name, midas_.names.size());
  if (added) midas_.names.push_back(midas_name);
  return entry->second;
}

class LabTable::Rows {
 public:
  Rows(const LabTable& table, const MidasColumns& columns, const MidasOptions& options)
      : collector(table.source_, columns, options),
        table_(table),
        layout_(table.layout_),
        number_(table.source_, layout_.header),
        treatments_(columns.header.names.size()),
        readouts_(columns.header.names.size()) {
    for (std::size_t i = 0; i < columns.treatments.size(); ++i)
      treatments_[columns.treatments[i].position] = i;
    for (const MidasColumns::Readout& readout : columns.readouts) readouts_[readout.position] = &readout;
  }

  void read(std::size_t line, Cells cells) {
    const std::string_view named = layout_.cell_line ? cell_at(cells, *layout_.cell_line) : "";
    const std::string cell_line(named.empty() ? "unnamed" : named);
    if (!collector.takes(cell_line)) return;
    std::vector<ConditionCollector::Dose> doses = doses_of(line, cells);
    const std::size_t row_doses = doses.size();
    const double row_time =
        layout_.time ? read_time(number_, line, cells, *layout_.time, layout_.surveys[*layout_.time]) : 0;
    std::string row_label;
    for (const std::size_t column : layout_.replicates)
      row_label.append(cell_at(cells, column)).push_back('\n');
    const MidasColumns::Readout* readout =
        layout_.readout ? readouts_[table_.row_readouts_.find(cell_at(cells, *layout_.readout))->second]
                        : nullptr;

    ConditionCollector::Group* group = nullptr;
    for (std::size_t i = 0; i < layout_.values.size(); ++i) {
      const LabLayout::Values& values = layout_.values[i];
      if (i == 0 || values.condition != layout_.values[i - 1].condition) {
        doses.resize(row_doses);
        for (const std::size_t position : table_.column_treatments_[i]) apply(doses, position, 1);
        group = collector.group(line, cell_line, doses);
      }
      if (!layout_.readout) readout = readouts_[table_.column_readouts_[i]];
      if (!group || !readout) continue;
      const double time = values.time.value_or(row_time);
      auto& sample = ConditionCollector::sample(
          *group, time, line,
          replicate_of({group, time, readout->node}, row_label + values.replicate, line, cells));
      // At time 0 nothing has been applied yet.
      if (time != 0) require_one_dose(*group, line, cells);
      if (const auto value = number_(line, cells, values.position))
        collector.add(sample, *readout, *value, line);
    }
  }

  ConditionCollector collector;

 private:
  using Slot = std::tuple<const ConditionCollector::Group*, double, Node>;
  struct Seen {
    std::size_t count = 0, line = 0;
    std::vector<std::string> unknown;  // The cells of the first row.
  };

  void apply(std::vector<ConditionCollector::Dose>& doses, std::size_t position, double dose) const {
    if (const auto treatment = treatments_[position]; treatment && dose != 0)
      doses.emplace_back(*treatment, dose);
  }

  std::vector<ConditionCollector::Dose> doses_of(std::size_t line, Cells cells) {
    std::vector<ConditionCollector::Dose> doses;
    for (std::size_t i = 0; i < layout_.switches.size(); ++i)
      apply(doses, table_.switches_[i], collector.dose(number_, line, cells, layout_.switches[i]));
    for (std::size_t i = 0; i < layout_.factors.size(); ++i)
      for (const std::size_t position :
           table_.factors_[i].find(cell_at(cells, layout_.factors[i].position))->second)
        apply(doses, position, 1);
    return doses;
  }

  void require_one_dose(const ConditionCollector::Group& group, std::size_t line, Cells cells) {
    for (const std::size_t column : layout_.doses) {
      const std::string_view cell = cell_at(cells, column), dose = is_missing(cell) ? "0" : cell;
      const auto& [first, first_line] = doses_.try_emplace({&group, column}, dose, line).first->second;
      if (dose != first && (!parse_cell_number(dose) || parse_cell_number(dose) != parse_cell_number(first)))
        table_.source_.fail(
            line,
            fmt::format("this row and line {} have the same treatments but differ in the column {}. Keep "
                        "the rows of one dose, and write none as the treatment where its dose is 0",
                        first_line, quote(layout_.header.names[column])));
    }
  }

  /// By its label, or else by how often the slot has been filled. Refuses repeats that may be no repeats.
  std::size_t replicate_of(const Slot& slot, const std::string& label, std::size_t line, Cells cells) {
    Seen& seen = seen_[slot];
    for (std::size_t i = 0; i < layout_.unknown.size(); ++i) {
      const std::string_view cell = cell_at(cells, layout_.unknown[i]);
      if (!seen.count) seen.unknown.emplace_back(cell);
      if (seen.unknown[i] != cell)
        table_.source_.fail(
            line,
            fmt::format("this row and line {} measure the same but for the column {}. Keep the rows with one "
                        "value of it, or name it 'treatment' if it holds treatments, or 'replicate'",
                        seen.line, quote(layout_.header.names[layout_.unknown[i]])));
    }
    if (!seen.count) seen.line = line;
    const std::size_t repeat = seen.count++;
    return label.empty() ? repeat : labels_.try_emplace(label, labels_.size()).first->second;
  }

  const LabTable& table_;
  const LabLayout& layout_;
  NumberReader number_;
  std::vector<std::optional<std::size_t>> treatments_;  // By position in the MIDAS header.
  std::vector<const MidasColumns::Readout*> readouts_;  // The same; null for one that is left out.
  std::map<Slot, Seen> seen_;
  // By condition and column: the first dose, and its line.
  std::map<std::pair<const ConditionCollector::Group*, std::size_t>, std::pair<std::string, std::size_t>>
      doses_;
  std::map<std::string, std::size_t> labels_;
};

std::vector<Condition> LabTable::read_rows(const MidasColumns& columns, const MidasOptions& options,
                                           Notes& notes) const {
  const auto& names = layout_.header.names;
  std::vector<std::string> roles, ignored;
  const auto describe = [&](std::optional<std::size_t> column, std::string_view role) {
    if (column && !names[*column].empty())
      roles.push_back(fmt::format("{} in {}", role, quote(names[*column])));
  };
  describe(layout_.readout, "readouts");
  describe(layout_.time, "times");
  if (layout_.readout && layout_.values.size() == 1) describe(layout_.values[0].position, "values");
  for (const LabLayout::Factor& factor : layout_.factors) describe(factor.position, "treatments");
  for (const std::size_t column : layout_.replicates) describe(column, "replicates");
  describe(layout_.cell_line, "cell lines");
  if (!layout_.time) roles.emplace_back("a readout a row, and times in the columns' names");
  notes.push_back("The table has " + listing(roles));
  for (const std::size_t column : layout_.ignored)
    ignored.push_back(names[column].empty() ? fmt::format("column {}", column + 1) : quote(names[column]));
  if (!ignored.empty()) notes.push_back("Columns that are ignored: " + listing(ignored));

  Rows rows(*this, columns, options);
  note_comments(
      scan_rows(source_, layout_.header, [&](std::size_t line, Cells cells) { rows.read(line, cells); }),
      notes);
  return rows.collector.finish(notes);
}

}  // namespace boolfit
