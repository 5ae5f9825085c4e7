#include "boolfit/model/network.hpp"

#include <algorithm>

namespace boolfit {

std::size_t Network::size() const {
  std::size_t literals = 0;
  for (const Function& function : functions)
    for (const Term& term : function) literals += term.size();
  return literals;
}

bool Network::next(Node node, const State& state) const {
  const Function& function = functions[node];
  if (function.empty()) return state[node];
  return std::any_of(function.begin(), function.end(), [&](const Term& term) {
    return std::all_of(term.begin(), term.end(), [&](Literal l) { return state[l.node] == l.value; });
  });
}

std::string formula(const Function& function, const Pkn& pkn) {
  std::string text;
  for (const Term& term : function) {
    if (!text.empty()) text += " | ";
    for (std::size_t i = 0; i < term.size(); ++i)
      text.append(i ? " & " : "").append(term[i].value ? "" : "!").append(pkn.name(term[i].node));
  }
  return text;
}

}  // namespace boolfit
