#include "workflow/options.hpp"

#include <fmt/core.h>

#include "boolfit/model/rest.hpp"
#include "boolfit/workflow/identify.hpp"

namespace boolfit::workflow {

void check_range(const char* option, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw OptionError(fmt::format("{} must be from {} to {}", option, least, most));
}

void check_exclusive(const char* option, bool given, const char* other, bool other_given) {
  if (given && other_given) throw OptionError(fmt::format("{} excludes {}", option, other));
}

void check_limits(const Limits& limits) {
  check_range("--threads", limits.threads, 0, 1024);
  check_range("--max-states", limits.max_states, 1);
  check_range("--max-work", limits.max_work, 1);
  check_range("--max-memory", limits.max_memory_mb, 1, 1e9);
}

void check_fit(const FitRequest& request) {
  check_limits(request.limits);
  check_range("--factor", request.factor, 2, 1e6);
  if (request.factor.value_or(0) % 2)
    throw InputError("--factor must be even, so that 0.5 falls on the scale");
  check_range("--size-price", request.size_price, 0, 1e9);
}

void check_search(const SearchRequest& request) {
  check_fit(request);
  check_range("--max-clause-length", request.max_clause_length, 0, 1e9);
  check_range("--force-weight", request.force_weight, 0);
  check_range("--force-size", request.force_size, 0, 1e9);
}

void check_shard(const std::optional<Shard>& shard) {
  constexpr unsigned most = 100'000;
  if (shard && (shard->index >= shard->count || shard->count > most))
    throw InputError(fmt::format("--shard takes K/N, with 1 <= K <= N <= {}", most));
}

ProblemRequest without_rest(ProblemRequest request, const char* procedure) {
  const Rest own = request.value ? request.value->constraints.rest : Rest::none;
  if (request.reading.rest.value_or(own) != Rest::none)
    throw OptionError(fmt::format("{} is the paper's procedure, so --rest can only be none", procedure));
  request.reading.rest = Rest::none;
  return request;
}

FitOptions settle_options(const FitRequest& request, FitResult& result, const Job& job, bool forced) {
  const Problem& problem = result.inputs.problem;
  FitOptions options;
  options.semantics = result.semantics = request.semantics.value_or(options.semantics);
  options.factor = result.factor = request.factor.value_or(options.factor);
  result.price_from_data = !request.size_price && !forced && problem.constraints.rest != Rest::none;
  options.size_price = result.size_price =
      result.price_from_data ? default_size_price(problem, options.factor) : request.size_price.value_or(0);
  options.max_states = request.limits.max_states;
  options.max_work = request.limits.max_work.value_or(options.max_work);
  options.max_memory = request.limits.max_memory_mb << 20;
  options.threads = request.limits.threads;
  options.seed = request.seed;
  options.cancel = job.flag();
  return options;
}

IdentifyOptions search_options(const SearchRequest& request, FitResult& result, const Job& job) {
  IdentifyOptions options;
  static_cast<FitOptions&>(options) = settle_options(request, result, job, request.force_weight.has_value());
  options.max_clause_length = request.max_clause_length;
  options.fully_controllable = request.fully_controllable;
  options.force_weight = request.force_weight;
  options.force_size = request.force_size;
  return options;
}

std::string price_line(const FitResult& result) {
  const Problem& problem = result.inputs.problem;
  if (!result.size_price)
    return problem.constraints.rest == Rest::none ? "" : "Size has no price, so the score is the weight.\n";
  return fmt::format("Each literal adds {} to the score (--size-price){}.\n", result.size_price,
                     result.price_from_data
                         ? fmt::format(", to suit the data's noise of {:.2f}", noise_level(problem.data))
                         : "");
}

}  // namespace boolfit::workflow
