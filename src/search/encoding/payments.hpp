#pragma once

#include "search/encoding/encoding.hpp"

namespace boolfit::search {

/// The literals that the data pay for, with their payments. Every model assigns what decides them.
std::vector<std::pair<Lit, Weight>> encode_payments(Encoding& encoding);

}  // namespace boolfit::search
