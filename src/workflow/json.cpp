#include "workflow/json.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace boolfit::workflow {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_header(const char* format, const std::vector<InputDigest>& digests, int version) {
  Json inputs = Json::array();
  for (const auto& [role, path, sha256] : digests)
    inputs.push_back({{"role", role}, {"path", path}, {"sha256", sha256}});
  return {{"format", format}, {"format_version", version}, {"boolfit", BOOLFIT_VERSION}, {"inputs", inputs}};
}

Field Field::operator[](const char* key) const {
  if (!json_->is_object()) fail("an object");
  const auto found = json_->find(key);
  if (found == json_->end()) throw InputError(fmt::format("{}: damaged: '{}' is missing", *file_, key));
  return {*found, *file_, key};
}

std::vector<Field> Field::elements() const {
  if (!json_->is_array()) fail("a list");
  std::vector<Field> fields;
  fields.reserve(json_->size());
  for (const Json& element : *json_) fields.emplace_back(element, *file_, name_);
  return fields;
}

std::vector<Field> Field::members() const {
  if (!json_->is_object()) fail("an object");
  std::vector<Field> fields;
  fields.reserve(json_->size());
  for (const auto& [key, value] : json_->get_ref<const Json::object_t&>())
    fields.emplace_back(value, *file_, key);
  return fields;
}

void Field::fail(std::string_view expected) const {
  throw InputError(fmt::format(
      "{}: damaged: {} holds {}, where {} belongs", *file_, quote(name_),
      json_->is_structured() ? std::string("an ") + json_->type_name() : quote(json_text(*json_)), expected));
}

void check_version(const Field& file, int latest) {
  const Field version = file["format_version"];
  if (version.as<int>() < 1 || version.as<int>() > latest) version.fail("a version that this boolfit reads");
}

std::vector<InputDigest> read_digests(const Field& file) {
  std::vector<InputDigest> digests;
  for (const Field& input : file["inputs"].elements())
    digests.push_back({input["role"].as<std::string>(), input["path"].as<std::string>(),
                       input["sha256"].as<std::string>()});
  return digests;
}

void refuse_json(const std::string& file, const char* kind, const Json::exception& error) {
  const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
  throw InputError(fmt::format("{}: not {}, or damaged{}", file, kind,
                               syntax ? fmt::format(" at byte {}", syntax->byte) : ""));
}

}  // namespace boolfit::workflow
