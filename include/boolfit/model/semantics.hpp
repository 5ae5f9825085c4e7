#pragma once

namespace boolfit {

/// Which nodes an update may change: any set, one, or all. `permissive` asks only for support consistency.
enum class Semantics { general, asynchronous, synchronous, permissive };

/// Whether cells rest before treatment (`start`), and readouts that have stopped moving stay (`end`).
enum class Rest { none, start, end, both };

constexpr bool starts_at_rest(Rest rest) { return rest == Rest::start || rest == Rest::both; }
constexpr bool ends_at_rest(Rest rest) { return rest == Rest::end || rest == Rest::both; }

}  // namespace boolfit
