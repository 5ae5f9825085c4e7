#pragma once

#include <optional>

#include "boolfit/workflow/request.hpp"
#include "workflow/job.hpp"

namespace boolfit {
struct IdentifyOptions;
struct Shard;
}  // namespace boolfit

/// Checking a request's options, and filling in their defaults.
namespace boolfit::workflow {

struct SearchRequest;

/// The upper bound of options that count something; exact as a double, and safe to add to a weight.
inline constexpr double largest_count = 1e15;

/// Throws OptionError, for NaN too.
void check_range(const char* option, double value, double least, double most = largest_count);

template <class Number>
void check_range(const char* option, const std::optional<Number>& value, double least,
                 double most = largest_count) {
  if (value) check_range(option, static_cast<double>(*value), least, most);
}

/// Throws OptionError if both are given.
void check_exclusive(const char* option, bool given, const char* other, bool other_given);
void check_limits(const Limits& limits);
void check_fit(const FitRequest& request);
void check_search(const SearchRequest& request);
void check_shard(const std::optional<Shard>& shard);

/// For the paper's procedures, which have no rest rule: refuses any that is given.
ProblemRequest without_rest(ProblemRequest request, const char* procedure);

/// The options of the search, noted in `result`, whose inputs are loaded. A `forced` weight has no price
/// unless one is given.
FitOptions settle_options(const FitRequest& request, FitResult& result, const Job& job, bool forced = false);
IdentifyOptions search_options(const SearchRequest& request, FitResult& result, const Job& job);

/// A line on the price of size and where it comes from; empty if there is no rule and no price.
std::string price_line(const FitResult& result);

}  // namespace boolfit::workflow
