#include "io/lab_layout.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/column_names.hpp"
#include "io/midas_names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

std::optional<std::size_t> sure_readout_column(const std::vector<std::string>& names) {
  return find_column(names, {"readout",     "protein",    "proteinname",  "proteinid",  "phosphoprotein",
                             "phosphosite", "analyte",    "antibody",     "marker",     "variable",
                             "gene",        "genes",      "genename",     "genesymbol", "geneid",
                             "symbol",      "observable", "observableid", "probe",      "transcript"});
}

std::optional<std::size_t> value_column(const std::vector<std::string>& names) {
  return find_column(names, {"value", "values", "measurement", "intensity", "expression", "abundance",
                             "level", "mean", "median", "mfi", "log2fc", "logfc", "log2foldchange",
                             "foldchange", "signal", "response", "activity"});
}

/// Spread, counts and places on a plate say nothing about the condition.
bool is_remark_name(std::string_view name) {
  return name.empty() || after_prefix(name, "id") ||
         is_one_of(plain_name(name), {"sd",   "se",    "sem",      "std",      "stdev",  "stderr",  "error",
                                      "cv",   "var",   "variance", "n",        "pvalue", "pval",    "padj",
                                      "fdr",  "well",  "plate",    "lane",     "date",   "unit",    "units",
                                      "note", "notes", "comment",  "comments", "index",  "unnamed0"});
}

bool is_dose_name(std::string_view name) {
  const std::string plain = plain_name(name);
  return plain.contains("dose") || plain.starts_with("conc");
}

/// The kind of the treatments in a column of this name, if it is a usual one for them.
std::optional<LabLayout::Kind> factor_kind(std::string_view name) {
  std::string plain = plain_name(name);
  plain.resize(plain.find_last_not_of("0123456789s") + 1);
  if (is_one_of(plain, {"stimulu", "stimuli", "stim", "stimulation", "ligand", "cytokine", "growthfactor"}))
    return LabLayout::Kind::stimulus;
  if (is_one_of(plain, {"inhibitor", "inhib", "inhibition", "knockdown", "knockout", "ko", "sirna"}))
    return LabLayout::Kind::inhibitor;
  if (plain == "drug") return LabLayout::Kind::drug;
  if (is_one_of(plain, {"condition", "cond", "treatment", "perturbation", "cue"}))
    return LabLayout::Kind::unstated;
  return std::nullopt;
}

/// The PKN's node of this name, in any letter case.
std::optional<Node> loosely_find(const Pkn* pkn, std::string_view name) {
  if (!pkn) return std::nullopt;
  if (const auto node = pkn->find(std::string(name))) return node;
  const std::string folded = fold_case(name);
  for (Node node = 0; node < pkn->size(); ++node)
    if (pkn->name(node).size() == name.size() && fold_case(pkn->name(node)) == folded) return node;
  return std::nullopt;
}

bool is_known_treatment(const Pkn* pkn, std::string_view name) {
  const TreatmentName treatment(name);
  const auto stem = treatment.stem();
  return loosely_find(pkn, treatment.name) || (stem && loosely_find(pkn, *stem));
}

bool means_untreated(std::string_view name) {
  return is_missing(name) ||
         is_one_of(plain_name(name),
                   {"",         "0",           "no",          "none",         "control", "ctrl",
                    "ctl",      "untreated",   "notreatment", "unstimulated", "unstim",  "nostim",
                    "noinhib",  "noinhibitor", "nodrug",      "nocyto",       "nolig",   "basal",
                    "baseline", "mock",        "vehicle",     "dmso",         "pbs"});
}

std::vector<std::string> treatments_in(std::string_view cell, const Pkn* pkn) {
  const auto parts = [&](std::string_view text, std::string_view marks) {
    std::string marked(text);
    std::ranges::replace_if(marked, [&](char c) { return marks.contains(c); }, '+');
    std::vector<std::string> names;
    for (const std::string_view name : split(marked, '+'))
      if (!means_untreated(name) || loosely_find(pkn, name)) names.emplace_back(name);
    return names;
  };
  const auto is_known = [&](std::string_view name) { return is_known_treatment(pkn, name); };
  if (is_known(cell)) return {std::string(cell)};
  std::vector<std::string> treatments;
  for (const std::string& name : parts(cell, ",;&")) {
    // These marks are also found within names.
    std::vector<std::string> finer = parts(name, "_ /");
    if (is_known(name) || !std::ranges::all_of(finer, is_known)) finer = {name};
    treatments.insert(treatments.end(), finer.begin(), finer.end());
  }
  return treatments;
}

class LayoutFinder {
 public:
  LayoutFinder(const Source& source, const Pkn* pkn, Header header) : source_(source), pkn_(pkn) {
    layout_.surveys = survey_columns(source, header);
    layout_.header = std::move(header);
  }

  std::optional<LabLayout> find() {
    const std::vector<std::size_t> times = time_columns(layout_.header, layout_.surveys);
    if (!times.empty()) layout_.time = times[0];
    for (std::size_t column = 0; column < names().size(); ++column)
      has_fractions_ |= column != layout_.time && !survey(column).whole;
    for (std::size_t column = 0; column < names().size(); ++column)
      if (column != layout_.time) classify(column);
    choose_readout_column();
    if (!layout_.time && (layout_.readout || pkn_)) refuse_unreadable_times();
    if (!layout_.readout && !(layout_.time && pkn_)) return std::nullopt;
    if (survey(0).rows == 0) fail("no row of data follows this header");
    if (times.size() > 1)
      fail(fmt::format("{} and {} may both be the time; remove one", quote(names()[times[0]]),
                       quote(names()[times[1]])));
    if (!layout_.readout)
      take_readout_columns();
    else if (layout_.time)
      take_value_columns(*layout_.readout);
    else if (!take_time_columns(*layout_.readout))
      return std::nullopt;
    settle_the_rest();
    refuse_merged_cells();
    return std::move(layout_);
  }

 private:
  const std::vector<std::string>& names() const { return layout_.header.names; }
  const ColumnSurvey& survey(std::size_t column) const { return layout_.surveys[column]; }
  [[noreturn]] void fail(const std::string& message) const { source_.fail(layout_.header.line, message); }

  /// The names of some columns, with the others' left empty.
  std::vector<std::string> names_among(const std::vector<std::size_t>& columns) const {
    std::vector<std::string> some(names().size());
    for (const std::size_t column : columns) some[column] = names()[column];
    return some;
  }

  bool holds_known_treatments(std::string_view cell) const {
    return std::ranges::all_of(treatments_in(cell, pkn_),
                               [&](const std::string& name) { return is_known_treatment(pkn_, name); });
  }

  bool holds_known_treatments(const ColumnSurvey& column) const {
    return pkn_ && column.is_text() && std::ranges::all_of(column.words, [&](const std::string& cell) {
             return holds_known_treatments(cell);
           });
  }

  /// Where all values are 0 or 1, only its regulators tell a readout from a treatment.
  bool is_switch(std::size_t column) const {
    if (after_prefix(names()[column], "tr")) return true;
    if (is_dose_name(names()[column])) return false;
    if (const auto node = loosely_find(pkn_, names()[column]))
      return (has_fractions_ || pkn_->regulators(*node).empty()) && survey(column).whole &&
             (survey(column).is_switch() || survey(column).levels.size() == 1);
    if (!survey(column).is_text() && is_known_treatment(pkn_, names()[column])) return true;
    return survey(column).is_switch() && survey(column).whole && !SampleName(names()[column]).time &&
           !value_column({names()[column]});
  }

  void classify(std::size_t column) {
    const std::string& name = names()[column];
    const bool is_node = !survey(column).is_text() && loosely_find(pkn_, name);
    const auto kind = factor_kind(name);
    if (!layout_.cell_line &&
        is_one_of(plain_name(name), {"cellline", "celltype", "cell", "cells", "line"})) {
      layout_.cell_line = column;
    } else if (kind && !is_node && (survey(column).is_text() || !survey(column).is_switch())) {
      layout_.factors.push_back({column, *kind});
    } else if (is_replicate_name(name) && !is_node) {
      if (holds_known_treatments(survey(column)))
        layout_.factors.push_back({column});
      else
        layout_.replicates.push_back(column);
    } else if (column == 0 && name.empty() && survey(0).names_rows()) {
      texts_.push_back(column);
    } else if ((is_remark_name(name) && !is_node) || (column == 0 && survey(0).counts_rows)) {
      layout_.ignored.push_back(column);
    } else if (is_switch(column)) {
      layout_.switches.push_back(column);
    } else {
      (survey(column).is_text() ? texts_ : numbers_).push_back(column);
    }
  }

  void refuse_unreadable_times() const {
    for (std::size_t column = 0; column < names().size(); ++column)
      for (const std::string& word : survey(column).words)
        if (time_name(names()[column]) == TimeName::surely && !parse_time(word))
          fail(fmt::format("{} in column {} is no time; write a number, or one with a unit such as 30min",
                           quote(word), quote(names()[column])));
  }

  /// An empty cell would read as untreated, where it means the same as above.
  void refuse_merged_cells() const {
    std::vector<std::size_t> labels = layout_.replicates;
    for (const LabLayout::Factor& factor : layout_.factors) labels.push_back(factor.position);
    if (layout_.cell_line) labels.push_back(*layout_.cell_line);
    for (const std::size_t column : labels)
      if (survey(column).looks_merged())
        fail(
            fmt::format("the column {} has empty cells below each entry, as merged cells have. Fill in every "
                        "row, with none where there is no treatment",
                        quote(names()[column])));
  }

  void choose_readout_column() {
    std::optional<std::size_t>& readout = layout_.readout;
    readout = sure_readout_column(names_among(texts_));
    if (!readout && !layout_.time) readout = sure_readout_column(names_among(numbers_));
    named_readout_ = readout.has_value();
    const bool one_value = value_column(names_among(numbers_)) && (pkn_ || numbers_.size() == 1);
    // The only numbers, under a name that is no node's.
    const bool lone_numbers = pkn_ && numbers_.size() == 1 && !loosely_find(pkn_, names()[numbers_[0]]);
    if (!readout && (one_value || lone_numbers))
      readout = find_column(names_among(texts_),
                            {"target", "node", "species", "signal", "name", "site", "feature"});
    if (!readout && one_value && texts_.size() == 1) readout = texts_[0];
    if (!readout && !layout_.time && !texts_.empty() && survey(texts_[0]).names_rows()) readout = texts_[0];
    std::erase(texts_, readout);
    std::erase(numbers_, readout);
  }

  void take_readout_columns() {
    std::erase_if(numbers_, [&](std::size_t column) {
      if (is_dose_name(names()[column])) return false;
      layout_.values.push_back({column});
      return true;
    });
  }

  void take_value_columns(std::size_t readout) {
    if (const auto named = value_column(names_among(numbers_)); named || numbers_.size() == 1) {
      layout_.values.push_back({named.value_or(numbers_[0])});
      std::erase(numbers_, layout_.values[0].position);
      return;
    }
    // Replicates or conditions side by side.
    for (const std::size_t column : numbers_) {
      const SampleName sample(names()[column]);
      if (!holds_known_treatments(sample.condition)) break;
      layout_.values.push_back({column, {}, sample.condition, names()[column]});
    }
    if (numbers_.empty() || layout_.values.size() < numbers_.size())
      fail(fmt::format("{} names the readouts, but which column holds their values? Name it 'value'",
                       quote(names()[readout])));
    numbers_.clear();
  }

  /// False if the columns are variables after all.
  bool take_time_columns(std::size_t readout) {
    std::vector<SampleName> samples;
    double smallest_unit = INFINITY;
    bool counting = true;  // x1, x2, x3...
    for (const std::size_t column : numbers_) {
      const auto& time = samples.emplace_back(names()[column]).time;
      if (!time && !named_readout_) return false;
      if (!time)
        fail(fmt::format(
            "each row is a {}, but the column {} gives no time. Name the columns by their times, such as "
            "0min and 10min, or add a column named 'time'",
            quote(names()[readout]), quote(names()[column])));
      if (time->unit) smallest_unit = std::min(smallest_unit, time->unit);
      counting &= time->vague && time->number == samples[0].time.value_or(*time).number +
                                                     static_cast<double>(samples.size() - 1);
    }
    if (samples.empty() || (counting && !named_readout_)) return false;
    for (std::size_t i = 0; i < samples.size(); ++i)
      layout_.values.push_back({numbers_[i], samples[i].time.value_or(WrittenTime()).in(smallest_unit),
                                samples[i].condition, samples[i].replicate});
    numbers_.clear();
    return true;
  }

  void settle_the_rest() {
    std::erase_if(texts_, [&](std::size_t column) {
      if (sure_readout_column({names()[column]}) || !holds_known_treatments(survey(column))) return false;
      layout_.factors.push_back({column});
      return true;
    });
    // Where no column gives the treatments, the names of the samples may.
    const bool has_treatments = !layout_.factors.empty() || !layout_.switches.empty();
    for (const std::size_t column : texts_) {
      const bool names_samples =
          survey(column).names_rows() || plain_name(names()[column]).starts_with("sample");
      if (!names()[column].empty() && (!names_samples || !has_treatments)) layout_.unknown.push_back(column);
    }
    for (const std::size_t column : numbers_)
      if (is_dose_name(names()[column]) || survey(column).whole) layout_.unknown.push_back(column);
    for (const std::size_t column : layout_.unknown)
      if (is_dose_name(names()[column])) layout_.doses.push_back(column);
    for (const auto* columns : {&texts_, &numbers_})
      layout_.ignored.insert(layout_.ignored.end(), columns->begin(), columns->end());
    if (const auto unit = find_column(names(), {"timeunit", "timeunits"});
        unit && survey(*unit).words.size() > 1)
      fail("the times have several units; write each with its own, as in 30min and 1h, and remove " +
           quote(names()[*unit]));
  }

  const Source& source_;
  const Pkn* pkn_;
  LabLayout layout_;
  std::vector<std::size_t> texts_, numbers_;  // The columns whose meaning is still open.
  bool named_readout_ = false, has_fractions_ = false;
};

}  // namespace

std::optional<LabLayout> find_lab_layout(const Source& source, const Pkn* pkn) {
  std::optional<Header> header = find_column_names(source);
  if (!header) return std::nullopt;
  const auto& names = header->names;
  const auto gives_time = [](const std::string& name) { return SampleName(name).time.has_value(); };
  if (!pkn && !sure_readout_column(names) && !value_column(names) && !gives_time(names.back()))
    return std::nullopt;
  return LayoutFinder(source, pkn, std::move(*header)).find();
}

std::vector<std::string> treatment_columns(std::string_view cell, LabLayout::Kind kind, const Pkn* pkn) {
  using enum LabLayout::Kind;
  std::vector<std::string> columns = treatments_in(cell, pkn);
  for (std::string& name : columns) {
    const auto node = kind == drug ? loosely_find(pkn, name) : std::nullopt;
    const bool stimulates = kind == stimulus || (node && pkn->regulators(*node).empty());
    name.insert(0, "TR:").append(kind == unstated ? "" : stimulates ? ":Stimuli" : ":Inhibitors");
  }
  return columns;
}

}  // namespace boolfit
