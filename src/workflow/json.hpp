#pragma once

#include <nlohmann/json.hpp>

#include "boolfit/workflow/inputs.hpp"
#include "boolfit/workflow/spelling.hpp"

/// What the JSON files of ours have in common.
namespace boolfit::workflow {

using Json = nlohmann::ordered_json;

template <class Value>
Json to_json(const Value& value) {
  if constexpr (requires { value.has_value(); })
    return value ? to_json(*value) : Json();
  else if constexpr (std::is_enum_v<Value>)
    return spelling(value);
  else
    return value;
}

/// Paths need not be UTF-8, which JSON must be.
std::string json_text(const Json& json, int indent = -1);

/// The format, its version, ours, and the inputs' digests.
Json json_header(const char* format, const std::vector<InputDigest>& digests, int version = 1);

/// Part of a stored file, read with a check of its type. A fault is an InputError that names file and field.
/// It refers to all that it is given.
class Field {
 public:
  Field(const Json& json, const std::string& file, std::string_view name = "the top level")
      : json_(&json), file_(&file), name_(name) {}

  const Json& json() const { return *json_; }
  std::string_view name() const { return name_; }
  bool has(const char* key) const { return json_->contains(key); }
  Field operator[](const char* key) const;
  /// Of an array.
  std::vector<Field> elements() const;
  /// Of an object; each has its key for a name.
  std::vector<Field> members() const;
  [[noreturn]] void fail(std::string_view expected) const;

  template <class Value>
  Value as() const {
    if constexpr (requires(Value value) { value.has_value(); }) {
      return json_->is_null() ? Value() : as<typename Value::value_type>();
    } else if constexpr (std::is_enum_v<Value>) {
      const auto value = spelt<Value>(as<std::string>());
      if (!value) fail("a word that this boolfit knows");
      return *value;
    } else if constexpr (std::is_same_v<Value, bool>) {
      if (!json_->is_boolean()) fail("true or false");
      return json_->get<Value>();
    } else if constexpr (std::is_integral_v<Value>) {
      if (!json_->is_number_integer() || *json_ < 0 || !std::in_range<Value>(json_->get<std::uint64_t>()))
        fail("a whole number");
      return json_->get<Value>();
    } else if constexpr (std::is_floating_point_v<Value>) {
      if (!json_->is_number()) fail("a number");
      return json_->get<Value>();
    } else if constexpr (std::is_same_v<Value, std::string>) {
      if (!json_->is_string()) fail("text");
      return json_->get<Value>();
    } else {
      Value list;
      for (const Field& element : elements()) list.push_back(element.as<typename Value::value_type>());
      return list;
    }
  }

 private:
  const Json* json_;
  const std::string* file_;
  std::string_view name_;
};

/// Refuses a format version after `latest`.
void check_version(const Field& file, int latest = 1);
std::vector<InputDigest> read_digests(const Field& file);

/// Blames what the JSON parser finds wrong on the file, which should have been `kind`.
[[noreturn]] void refuse_json(const std::string& file, const char* kind, const Json::exception& error);

}  // namespace boolfit::workflow
