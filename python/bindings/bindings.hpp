#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <string>

/// In place of nanobind's own, which refuses what is not UTF-8. A path, and a message that names one, need
/// not be.
template <>
struct nanobind::detail::type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const object encoded = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded) {
      PyErr_Clear();
      return false;
    }
    try {
      value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    } catch (const std::bad_alloc&) {
      return false;
    }
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  }
};

namespace boolfit::python {

namespace nb = nanobind;

void bind_networks(nb::module_& module);
void bind_call(nb::module_& module);

}  // namespace boolfit::python
