#pragma once

#include "boolfit/io/model.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit {

/// The refusal of a rule whose normal form is too large.
struct RuleTooLarge : InputError {
  using InputError::InputError;
};

/// Disjunctive normal forms for the model readers. Here no term is false, and an empty term is true.
class Logic {
 public:
  /// With `too_large`, only the graph is wanted: a rule that is too large is not refused but named there, and
  /// reads as the OR of its literals.
  explicit Logic(const Source& source, std::vector<std::string>* too_large = nullptr)
      : source_(source), too_large_(too_large) {}

  static constexpr std::size_t max_terms = 20'000;
  static constexpr std::size_t max_depth = 1000;

  /// Starts a rule: refusals name its node and line.
  void begin(std::string_view node, std::size_t line);
  [[noreturn]] void fail(std::string_view cause) const;

  static Function constant(bool value) { return value ? Function{Term()} : Function(); }
  /// The AND of the two, or else their OR.
  Function combine(bool conjunction, Function left, const Function& right);
  /// All prime implicants, sorted. Equal functions have equal forms, with only the literals that matter.
  Function primes(Function function);
  /// Reads an expression of `! & | ( )`, 0, 1 and names, adding new names to `pkn`. Returns its prime form.
  Function parse(std::string_view expression, Pkn& pkn);

 private:
  [[noreturn]] void fail_for_size(std::string_view cause) const;
  void absorb(Function& function);
  void spend(std::size_t steps);

  const Source& source_;
  std::vector<std::string>* too_large_;
  std::string node_;
  std::size_t line_ = 0, steps_ = 0;
};

/// Gives a node its function, in prime form, and the edges that this implies.
void set_rule(Model& model, Node node, Function primes);

}  // namespace boolfit
