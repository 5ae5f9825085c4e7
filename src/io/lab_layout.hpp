#pragma once

#include "boolfit/model/pkn.hpp"
#include "io/column_survey.hpp"

namespace boolfit {

/// What each column means in a table of measurements that is not MIDAS. A value's readout, time, condition
/// and replicate each come from its row or from the name of its column.
struct LabLayout {
  /// A drug inhibits the node that it names, unless the PKN has it as an input.
  enum class Kind { unstated, stimulus, inhibitor, drug };
  /// Its cells name the treatments that are applied.
  struct Factor {
    std::size_t position;
    Kind kind = Kind::unstated;
  };
  struct Values {
    std::size_t position;
    std::optional<double> time{};
    std::string condition{}, replicate{};
  };

  Header header;
  std::vector<ColumnSurvey> surveys;
  std::optional<std::size_t> time, readout, cell_line;  ///< Without `readout`, each column of values is one.
  std::vector<Factor> factors;
  std::vector<std::size_t> switches;  ///< Each is one treatment, as in MIDAS.
  std::vector<std::size_t> replicates;
  std::vector<Values> values;
  std::vector<std::size_t> ignored;
  std::vector<std::size_t> unknown;  ///< Among the ignored: those that might tell conditions apart.
  std::vector<std::size_t> doses;    ///< Among those: the ones that are named as doses.
};

/// Nothing if the table has no time. Without a PKN, also nothing for a table with a readout a column, since
/// only a PKN tells its treatments from its readouts.
std::optional<LabLayout> find_lab_layout(const Source& source, const Pkn* pkn);

/// The MIDAS columns for a cell such as `EGF + MEKi`; none for `control`, `DMSO` and the like.
std::vector<std::string> treatment_columns(std::string_view cell, LabLayout::Kind kind, const Pkn* pkn);

}  // namespace boolfit
