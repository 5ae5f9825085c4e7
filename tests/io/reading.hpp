#pragma once

#include <catch2/catch.hpp>
#include <set>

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

}  // namespace boolfit::test
