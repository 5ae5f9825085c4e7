#pragma once

#include "boolfit/io/midas.hpp"
#include "boolfit/io/table.hpp"

namespace boolfit {

/// What the header of a MIDAS file says, resolved against the PKN.
struct MidasColumns {
  struct CellLine {
    std::size_t position;
    std::string name;
  };
  struct Treatment {
    std::size_t position;
    /// A stimulus is its node at 1, an inhibitor its node at 0. None: the treatment is dropped.
    std::vector<Literal> effects;
  };
  struct Readout {
    std::size_t position, time;
    Node node;
  };

  Header header;
  std::vector<CellLine> cell_lines;
  std::vector<Treatment> treatments;
  std::vector<Readout> readouts;  ///< Sorted by node.
  std::optional<std::size_t> common_time;
};

MidasColumns read_midas_columns(const Source& source, Header header, const Pkn& pkn,
                                const MidasOptions& options, Notes& notes);

}  // namespace boolfit
