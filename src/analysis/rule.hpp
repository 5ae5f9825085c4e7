#pragma once

#include "analysis/integrator.hpp"
#include "boolfit/analysis/random.hpp"

namespace boolfit::kinetics {

/// What the nodes of one model have in common: the centres of their priors.
struct Typical {
  float log_rate = 0;
  float slack = -1;  ///< As a logit.
};

/// A node's function with its kinetic constants, each a logarithm or a logit with a normal prior.
class Rule {
 public:
  Rule() = default;
  /// With the constants at their priors' centres. `on` is the node's resting value where the rule leaves that
  /// open.
  Rule(Function function, bool on, Typical typical);
  /// Another function, with the constants that the two have in common.
  Rule edited(Function function, Typical typical) const;

  const Function& function() const { return function_; }
  Typical own() const { return {constants[log_rate], constants[slack]}; }
  /// Moves the rate and the slack along with their priors.
  void shift(Typical from, Typical to);
  void compile(Law& law) const;

  struct Prior {
    float centre, deviation;
  };
  Prior prior(std::size_t constant, Typical typical) const;
  /// Minus the logarithm of the constants' prior density, but for a fixed amount.
  double surprise(Typical typical) const;

  /// Without a function, only the level. Otherwise those of the node, each term's strength, and each
  /// literal's threshold.
  std::vector<float> constants;

 private:
  enum : std::uint8_t { basal, log_rate, slack, first_strength };

  Function function_;
  bool on_ = false;
};

/// By node.
using Model = std::vector<Rule>;

void load(Integrator& integrator, const Model& model);

/// Sorted.
std::vector<Literal> regulators_of(const Function& function);
/// The function without `literal`: if that `holds` it leaves its terms, and otherwise they go with it.
Function without(Function function, Literal literal, bool holds);

/// Minus the logarithm of a function's prior probability, but for a fixed amount.
double function_price(const Function& function);

/// The functions over `regulators` that one edit makes of `function`: a regulator, a literal or a term is
/// added, removed or exchanged, or an AND becomes an OR or the reverse. Hubs get a random choice of them.
std::vector<Function> neighbours(const Function& function, std::vector<Literal> regulators, Random& random);

}  // namespace boolfit::kinetics
