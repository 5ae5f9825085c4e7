#pragma once

#include "boolfit/workflow/inputs.hpp"

namespace boolfit::workflow {

enum class NetworkFormat { bnet, sbml, sif, dot, json, csv };

struct ConvertRequest {
  NetworksRequest networks;
  Input pkn;                     ///< Gives the models all of its nodes, and resolves names that contain `+`.
  std::optional<Pkn> pkn_value;  ///< In place of the file. Networks in memory need one of the two.
  std::vector<std::string> relations;
  std::vector<std::uint64_t> rows;  ///< Counted from the top of the file. Empty: all in the range.
  /// `{}` stands for a network's row. With no path nothing is written; see model_text().
  std::string output_path;
  std::optional<NetworkFormat> format;  ///< By default, as the path ends.
};

struct ConvertResult {
  Inputs inputs;  ///< Its problem has only the PKN.
  Family networks;
  std::vector<std::size_t> rows;   ///< Of each network.
  std::vector<std::string> paths;  ///< The files written.
};

/// Writes networks in another format. Throws Cancelled if it is stopped; the files written by then stay.
ConvertResult convert(const ConvertRequest& request, const Monitor& monitor = {});

}  // namespace boolfit::workflow
