#include "io/midas_names.hpp"

#include "io/column_names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

bool has_dotted_prefix(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.substr(prefix.size()).starts_with('.');
}

void restore_colons(std::string& name) {
  for (const char* prefix : {"TR", "DA", "DV", "ID"})
    if (has_dotted_prefix(name, prefix)) name[2] = ':';
  if (const std::size_t dot = name.rfind('.'); name.starts_with("TR:") && dot != name.npos) {
    name[dot] = ':';
    if (TreatmentName(std::string_view(name).substr(3)).kind == TreatmentKind::unstated) name[dot] = '.';
  }
}

}  // namespace

std::optional<Header> find_midas_header(const Source& source) {
  const auto has_values = [](const auto& cells) {
    return std::ranges::any_of(cells,
                               [](std::string_view cell) { return after_prefix(cell, "dv").has_value(); });
  };
  std::optional<Header> header = find_header(source, [&](Cells cells) {
    const auto has_dotted = [&](std::string_view prefix) {
      return std::ranges::any_of(cells,
                                 [&](std::string_view cell) { return has_dotted_prefix(cell, prefix); });
    };
    return has_values(cells) || (has_dotted("DV") && has_dotted("DA"));
  });
  if (header && !has_values(header->names)) std::ranges::for_each(header->names, restore_colons);
  return header;
}

bool is_drug_name(std::string_view name) {
  return name.size() > 1 && name.back() == 'i' &&
         (name[name.size() - 2] < 'a' || name[name.size() - 2] > 'z');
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
  const std::string suffix = plain_name(text.substr(colon + 1));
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
  return is_one_of(plain_name(name), {"nocyto", "noinhib", "nolig"});
}

}  // namespace boolfit
