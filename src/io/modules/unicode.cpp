#include "io/modules/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <limits>

bool boolfit_decode(std::string& text) try {
  if (text.size() > std::numeric_limits<int32_t>::max() / 4) return false;
  const auto size = static_cast<int32_t>(text.size());
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(text.data(), size, nullptr, &status);
  if (!encoding) {
    UErrorCode as_utf8 = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, text.data(), size, &as_utf8);
    encoding = as_utf8 == U_INVALID_CHAR_FOUND ? "windows-1252" : "UTF-8";
  }
  icu::UnicodeString decoded(text.data(), size, encoding);
  // Byte-order marks, zero-width spaces and no-break spaces cannot be seen in an editor.
  decoded.findAndReplace(u"\uFEFF", u"").findAndReplace(u"\u200B", u"").findAndReplace(u"\u00A0", u" ");
  const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status);
  if (U_FAILURE(status) || decoded.isBogus()) return false;
  text.clear();
  composer->normalize(decoded, status).toUTF8String(text);
  return U_SUCCESS(status);
} catch (const std::bad_alloc&) {
  return false;
}

void boolfit_fold_case(std::string& text) {
  icu::UnicodeString decoded = icu::UnicodeString::fromUTF8(text);
  text.clear();
  decoded.foldCase().toUTF8String(text);
}
