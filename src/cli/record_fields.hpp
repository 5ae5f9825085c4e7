#pragma once

#include "cli/records.hpp"
#include "cli/stored_json.hpp"

/// The parts of a record that `merge` reads and writes again.
namespace boolfit::cli::stored {

inline constexpr const char* identification_format = "boolfit-identification";
inline constexpr const char* validation_format = "boolfit-validation";

/// A number while every JSON reader holds it exactly, and beyond that a string of digits.
Json big_number(const BigCount& count);
BigCount read_big_number(const Json& json);

/// One entry of a census: `count` of `total` networks use a term or an edge.
Json frequency(const BigCount& count, const BigCount& total);

/// Sets `count`, `listed` and `size`.
void set_list(Json& record, const Family& networks);
void set_true_positives(Json& record, std::size_t kept, const TruePositives& tally);

void set_validation(Json& record, const Validation& validation);
std::vector<Judgement> read_judgements(const Json& record);

/// The text of a finished record.
std::string record_text(const Json& record);

}  // namespace boolfit::cli::stored
