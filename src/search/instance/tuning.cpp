#include "boolfit/search/tuning.hpp"

#include <fmt/core.h>

#include "boolfit/model/error.hpp"

namespace boolfit {

void check_ranges(const Tuning& tuning) {
  for (const auto& [name, field, least, most, meaning] : tuning_parameters)
    if (tuning.*field < least || tuning.*field > most)
      throw InputError(fmt::format("the tuning parameter {} must be from {} to {}", name, least, most));
}

}  // namespace boolfit
