#pragma once

#include "boolfit/io/table.hpp"

namespace boolfit {

/// The first row with a `DV:` column. Names that R has made into `DV.erk` get their colons back.
std::optional<Header> find_midas_header(const Source& source);

/// What follows a lower-case `prefix` and its colon.
std::optional<std::string_view> after_prefix(std::string_view column, std::string_view prefix);

/// `AKT (75)` is `AKT`.
std::string_view without_bead(std::string_view name);

/// `MEKi` and `p38i`, but not `gli`, which may be a protein.
bool is_drug_name(std::string_view name);
/// The name of a node that stands for an inhibitor itself.
inline std::string drug_name(const std::string& name) { return is_drug_name(name) ? name : name + "i"; }

enum class TreatmentKind { unstated, stimulus, inhibitor, cell_line };

/// What follows `TR:`.
struct TreatmentName {
  explicit TreatmentName(std::string_view text);

  /// The name without a trailing `i`, if it may be an inhibitor's.
  std::optional<std::string> stem() const;
  bool is_placeholder() const;

  std::string name;
  TreatmentKind kind = TreatmentKind::unstated;
};

}  // namespace boolfit
