#pragma once

#include <string>

extern "C" {
/// Rewrites UTF-8, UTF-16 or UTF-32 with a byte-order mark, or Windows-1252 as composed UTF-8.
bool boolfit_decode(std::string& text);
void boolfit_fold_case(std::string& text);
}
