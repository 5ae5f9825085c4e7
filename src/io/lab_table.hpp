#pragma once

#include "io/conditions.hpp"
#include "io/lab_layout.hpp"

namespace boolfit {

/// A table of measurements that is not MIDAS, such as a long one with a value a row.
class LabTable {
 public:
  LabTable(const Source& source, LabLayout layout, const Pkn* pkn);

  /// The header of a MIDAS file with the same treatments and readouts.
  const Header& midas_header() const { return midas_; }
  /// `columns` are those of that header.
  std::vector<Condition> read_rows(const MidasColumns& columns, const MidasOptions& options,
                                   Notes& notes) const;

 private:
  class Rows;
  using Positions = std::map<std::string, std::vector<std::size_t>, std::less<>>;

  std::size_t position_of(const std::string& midas_name);

  const Source& source_;
  LabLayout layout_;
  Header midas_;
  // All of these lead to positions in `midas_`.
  std::map<std::string, std::size_t> positions_;
  std::vector<Positions> factors_;  // By factor, then by cell.
  std::vector<std::size_t> switches_;
  std::vector<std::vector<std::size_t>> column_treatments_;  // By column of values.
  std::vector<std::size_t> column_readouts_;                 // The same, if each is a readout.
  std::map<std::string, std::size_t, std::less<>> row_readouts_;
};

}  // namespace boolfit
