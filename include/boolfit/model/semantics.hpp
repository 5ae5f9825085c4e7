#pragma once

namespace boolfit {

/// Which nodes an update may change: any set, one, or all. `permissive` asks only for support consistency.
enum class Semantics { general, asynchronous, synchronous, permissive };

}  // namespace boolfit
