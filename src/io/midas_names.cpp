#include "io/midas_names.hpp"

#include <set>

#include "boolfit/io/midas.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

std::string letters_only(std::string_view text) {
  std::string letters = fold_case(text);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return letters;
}

}  // namespace

std::optional<Header> find_midas_header(const Source& source) {
  return find_header(source, [](Cells cells) {
    return std::any_of(cells.begin(), cells.end(),
                       [](auto cell) { return after_prefix(cell, "dv").has_value(); });
  });
}

std::optional<std::string_view> after_prefix(std::string_view column, std::string_view prefix) {
  const std::size_t colon = column.find(':');
  if (colon == column.npos || !is_one_of(trim(column.substr(0, colon)), {prefix})) return std::nullopt;
  return trim(column.substr(colon + 1));
}

std::string_view without_bead(std::string_view name) {
  const std::size_t open = name.find_last_not_of("0123456789", name.size() - 2);
  if (name.size() < 4 || !name.ends_with(')') || open == name.npos || name[open] != '(' ||
      open + 2 == name.size())
    return name;
  return trim(name.substr(0, open));
}

TreatmentName::TreatmentName(std::string_view text) : name(text) {
  const std::size_t colon = text.rfind(':');
  const std::string suffix = letters_only(text.substr(colon + 1));
  if (is_one_of(suffix, {"cellline", "celltype"})) kind = TreatmentKind::cell_line;
  if (colon == text.npos) return;
  if (is_one_of(suffix, {"stimuli", "stimulus", "cytokine", "cytokines"})) kind = TreatmentKind::stimulus;
  if (is_one_of(suffix, {"inhibitors", "inhibitor"})) kind = TreatmentKind::inhibitor;
  if (kind != TreatmentKind::unstated) name = trim(text.substr(0, colon));
}

std::optional<std::string> TreatmentName::stem() const {
  if (kind == TreatmentKind::stimulus || name.size() < 2 || (name.back() != 'i' && name.back() != 'I'))
    return std::nullopt;
  return std::string(trim(std::string_view(name).substr(0, name.size() - 1)));
}

bool TreatmentName::is_placeholder() const {
  return is_one_of(letters_only(name), {"nocyto", "noinhib", "nolig"});
}

std::optional<Pkn> pkn_of_midas(const Source& source) {
  const auto header = find_midas_header(source);
  if (!header) return std::nullopt;
  Pkn pkn;
  std::set<std::string> readouts;
  for (const std::string& column : header->names)
    if (const auto name = after_prefix(column, "dv"))
      readouts.insert(fold_case(pkn.name(pkn.add_node(std::string(without_bead(*name))))));
  for (const std::string& column : header->names) {
    const auto text = after_prefix(column, "tr");
    if (!text) continue;
    const TreatmentName treatment(*text);
    if (treatment.kind == TreatmentKind::cell_line || treatment.is_placeholder()) continue;
    const std::string name = fold_case(treatment.name);
    if (!readouts.contains(name) && !readouts.contains(fold_case(treatment.stem().value_or(name))))
      pkn.add_node(treatment.name);
  }
  return pkn;
}

}  // namespace boolfit
