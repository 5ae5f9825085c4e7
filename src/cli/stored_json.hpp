#pragma once

#include <nlohmann/json.hpp>

#include "cli/inputs.hpp"

/// What the JSON files of ours have in common.
namespace boolfit::cli::stored {

using Json = nlohmann::ordered_json;

inline constexpr int format_version = 1;

inline Json header(const char* format, const std::vector<InputDigest>& digests) {
  Json inputs = Json::array();
  for (const auto& [role, path, sha256] : digests)
    inputs.push_back({{"role", role}, {"path", path}, {"sha256", sha256}});
  return {{"format", format},
          {"format_version", format_version},
          {"boolfit", BOOLFIT_VERSION},
          {"inputs", inputs}};
}

inline std::vector<InputDigest> digests(const Json& json) {
  std::vector<InputDigest> result;
  for (const Json& input : json.at("inputs"))
    result.push_back({input.at("role"), input.at("path"), input.at("sha256")});
  return result;
}

inline void check_version(const Source& source, const Json& json) {
  if (json.at("format_version") != format_version)
    source.fail(0, "its format version is not one that this boolfit reads; use the boolfit that wrote it");
}

/// Paths need not be UTF-8, which JSON must be.
inline std::string text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Value>
std::optional<Value> maybe(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<Value>());
}

/// Runs `read`, and blames whatever the JSON library finds wrong on the file.
template <class Read>
auto reading(const Source& source, const char* kind, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    source.fail(0, std::string("not ") + kind + ", or damaged: " + error.what());
  }
}

}  // namespace boolfit::cli::stored
