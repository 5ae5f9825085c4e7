#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>

#include "boolfit/io/midas.hpp"
#include "boolfit/io/pkn.hpp"

namespace boolfit::test {

using Catch::Contains;
using Texts = std::set<std::string>;

inline Pkn sif(const std::string& text, const Relations& relations = {}) {
  Notes notes;
  return read_sif(make_source("pkn.sif", text), relations, notes);
}

/// Each as `a>b` or `!a>b`.
inline Texts edges(const Pkn& pkn) {
  Texts result;
  for (Node target = 0; target < pkn.size(); ++target)
    for (const auto [node, value] : pkn.regulators(target))
      result.insert((value ? "" : "!") + pkn.name(node) + ">" + pkn.name(target));
  return result;
}

inline std::string joined(const Notes& notes) {
  std::string text;
  for (const std::string& note : notes) text += note + "\n";
  return text;
}

inline const Pkn& pathway() {
  static const Pkn pkn = sif("egf 1 raf\ntnf 1 raf\nraf 1 erk akt\nraf -1 p38\n");
  return pkn;
}

/// `name [clamps] time:readout=value,...`, an experiment a line.
inline std::string shown(const Dataset& data, const Pkn& pkn) {
  std::string text;
  for (const Experiment& experiment : data.experiments) {
    text += experiment.name + " [" + formula({experiment.clamps}, pkn) + "]";
    for (const TimePoint& point : experiment.points) {
      text += fmt::format(" {}:", point.time);
      for (const auto& [node, value] : point.measurements)
        text += fmt::format("{}={:.3g},", pkn.name(node), value);
    }
    text += "\n";
  }
  return text;
}

struct Reader {
  std::string operator()(const std::string& text) {
    notes.clear();
    return shown(read_midas(make_source("data.csv", text), pkn, options, notes), pkn);
  }

  Pkn pkn = pathway();
  MidasOptions options;
  Notes notes;
};

}  // namespace boolfit::test
