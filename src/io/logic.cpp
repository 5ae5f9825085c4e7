#include "io/logic.hpp"

#include <fmt/core.h>

#include <iterator>

#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

constexpr std::size_t max_logic_steps = 1'000'000'000, max_graph_steps = 50'000'000;

/// The AND of two terms, unless they contradict each other.
std::optional<Term> conjoin(const Term& a, const Term& b) {
  Term both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  const auto same_node = [](Literal x, Literal y) { return x.node == y.node; };
  if (std::adjacent_find(both.begin(), both.end(), same_node) != both.end()) return std::nullopt;
  return both;
}

/// The terms that have `literal`, without it.
Function quotient(const Function& function, Literal literal) {
  Function result;
  for (const Term& term : function)
    if (std::binary_search(term.begin(), term.end(), literal)) std::erase(result.emplace_back(term), literal);
  return result;
}

class RuleParser {
 public:
  /// With `literals`, only collects the rule's literals there.
  RuleParser(std::string_view text, Pkn& pkn, Logic& logic, Term* literals = nullptr)
      : rest_(text), pkn_(pkn), logic_(logic), literals_(literals) {}

  Function parse() {
    Function function = chain('|', false, 0);
    if (!trim(rest_).empty()) unexpected();
    return function;
  }

 private:
  bool take(char symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  [[noreturn]] void unexpected() const {
    logic_.fail(rest_.empty() ? "ends too early"
                              : fmt::format("cannot be read from {}; use names, 0, 1 and ! & | ( )",
                                            quote(trim(rest_))));
  }

  // Negation is passed down to the names, since negating a normal form is costly.
  Function chain(char symbol, bool negated, std::size_t depth) {
    const auto operand = [&] { return symbol == '|' ? chain('&', negated, depth) : atom(negated, depth); };
    Function function = operand();
    while (take(symbol)) {
      take(symbol);  // `&&` and `||`
      function = logic_.combine((symbol == '&') != negated, std::move(function), operand());
    }
    return function;
  }

  Function atom(bool negated, std::size_t depth) {
    while (take('!')) negated = !negated;
    if (take('(')) {
      if (depth == Logic::max_depth)
        logic_.fail(fmt::format("nests more than {} brackets; simplify it", depth));
      Function function = chain('|', negated, depth + 1);
      if (!take(')')) unexpected();
      return function;
    }
    const std::string_view name = trim(rest_.substr(0, rest_.find_first_of("!&|(),;[]=<>^~*\" \t")));
    if (name.empty()) unexpected();
    rest_.remove_prefix(name.size());
    if (is_one_of(name, {"0", "false", "1", "true"}))
      return Logic::constant(is_one_of(name, {"1", "true"}) != negated);
    const Literal literal{pkn_.add_node(std::string(name)), !negated};
    if (!literals_) return {{literal}};
    literals_->push_back(literal);
    return {};
  }

  std::string_view rest_;
  Pkn& pkn_;
  Logic& logic_;
  Term* literals_;
};

}  // namespace

void Logic::begin(std::string_view node, std::size_t line) {
  node_ = node;
  line_ = line;
  steps_ = 0;
}

void Logic::fail(std::string_view cause) const {
  source_.fail(line_, fmt::format("the rule of {} {}", quote(node_), cause));
}

void Logic::fail_for_size(std::string_view cause) const {
  try {
    fail(fmt::format("{}; split it with a helper node", cause));
  } catch (const InputError& error) {
    throw RuleTooLarge(error.what());
  }
}

void Logic::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > (too_large_ ? max_graph_steps : max_logic_steps))
    fail_for_size("is too large to write as an OR of ANDs");
}

void Logic::absorb(Function& function) {
  sort_unique(function);
  std::stable_sort(function.begin(), function.end(),
                   [](const Term& a, const Term& b) { return a.size() < b.size(); });
  Function kept;
  std::size_t shorter = 0;
  for (Term& term : function) {
    while (shorter < kept.size() && kept[shorter].size() < term.size()) ++shorter;
    spend((shorter + 16) * term.size());
    const auto implied = [&](const Term& part) {
      return std::includes(term.begin(), term.end(), part.begin(), part.end());
    };
    if (std::none_of(kept.begin(), kept.begin() + shorter, implied)) kept.push_back(std::move(term));
  }
  if (kept.size() > max_terms) fail_for_size(fmt::format("has more than {} terms", max_terms));
  function = std::move(kept);
}

Function Logic::combine(bool conjunction, Function left, const Function& right) {
  if (!conjunction) {
    spend(16 * right.size());
    left.insert(left.end(), right.begin(), right.end());
    if (left.size() > 2 * max_terms) absorb(left);
    return left;
  }
  Function product;
  for (const Term& a : left) {
    for (const Term& b : right) {
      spend(16 * (1 + a.size() + b.size()));
      if (auto both = conjoin(a, b)) product.push_back(std::move(*both));
    }
    if (product.size() > 2 * max_terms) absorb(product);
  }
  absorb(product);
  return product;
}

// Tison's method: one round of consensus on each variable that occurs with both signs.
Function Logic::primes(Function function) {
  absorb(function);
  Term literals;
  for (const Term& term : function) literals.insert(literals.end(), term.begin(), term.end());
  sort_unique(literals);
  for (std::size_t i = 1; i < literals.size(); ++i) {
    if (literals[i].node != literals[i - 1].node) continue;
    const Function consensus =
        combine(true, quotient(function, literals[i]), quotient(function, literals[i - 1]));
    function.insert(function.end(), consensus.begin(), consensus.end());
    absorb(function);
  }
  std::sort(function.begin(), function.end());
  return function;
}

Function Logic::parse(std::string_view expression, Pkn& pkn) {
  try {
    return primes(RuleParser(expression, pkn, *this).parse());
  } catch (const RuleTooLarge&) {
    if (!too_large_) throw;
  }
  too_large_->push_back(node_);
  steps_ = 0;
  Term literals;
  RuleParser(expression, pkn, *this, &literals).parse();
  sort_unique(literals);
  Function any;
  for (const Literal literal : literals) any.push_back({literal});
  return any;
}

void set_rule(Model& model, Node node, Function primes) {
  model.network.functions.resize(model.pkn.size());
  Function& function = model.network.functions[node];
  const Literal off{node, false}, on{node, true};
  if (primes.empty()) {
    function = {{off, on}};
  } else if (primes.front().empty()) {
    function = {{off}, {on}};
  } else if (primes != Function{{on}}) {
    function = std::move(primes);
    for (const Term& term : function)
      for (const Literal literal : term) model.pkn.add_edge(literal, node);
  }
}

std::optional<bool> constant_value(const Function& function) {
  if (function.empty() || function.size() > 2 || function.front().empty()) return std::nullopt;
  const Literal off{function[0][0].node, false}, on{off.node, true};
  if (function == Function{{off, on}}) return false;
  if (function == Function{{off}, {on}}) return true;
  return std::nullopt;
}

}  // namespace boolfit
