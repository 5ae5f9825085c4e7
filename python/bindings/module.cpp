// The module `boolfit._core`: the commands' signatures, and their exceptions.

#include <cctype>

#include "bindings.hpp"
#include "cli/host.hpp"

namespace boolfit::python {
namespace {

template <class Error>
nb::handle bind_error(nb::module_& module, const char* name, nb::handle base, const char* doc) {
  // The translator keeps this reference for as long as the process lives.
  PyObject* type = PyErr_NewExceptionWithDoc(
      (nb::cast<std::string>(module.attr("__name__")) + "." + name).c_str(), doc, base.ptr(), nullptr);
  if (!type) throw nb::python_error();
  module.attr(name) = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetObject(static_cast<PyObject*>(raised), nb::cast(std::string(error.what())).ptr());
        }
      },
      type);
  return type;
}

/// `--max-size` is `max_size`, and `PKN` is `pkn`. A positional argument that is no input is `output`.
std::string keyword_of(const cli::Parameter& parameter) {
  const bool positional = !parameter.name.starts_with('-');
  if (positional && parameter.kind != cli::Parameter::Kind::input) return "output";
  std::string keyword = parameter.name.substr(positional ? 0 : 2);
  for (char& letter : keyword) letter = letter == '-' ? '_' : static_cast<char>(std::tolower(letter));
  return keyword;
}

void bind_signatures(nb::module_& module) {
  using cli::Parameter, cli::Signature;
  nb::enum_<Parameter::Kind>(module, "Kind")
      .value("flag", Parameter::Kind::flag)
      .value("whole", Parameter::Kind::whole)
      .value("real", Parameter::Kind::real)
      .value("text", Parameter::Kind::text)
      .value("input", Parameter::Kind::input);
  nb::class_<Parameter>(module, "Parameter")
      .def_ro("name", &Parameter::name)
      .def_prop_ro("keyword", &keyword_of)
      .def_ro("help", &Parameter::help)
      .def_ro("default", &Parameter::default_value)
      .def_ro("kind", &Parameter::kind)
      .def_ro("choices", &Parameter::choices)
      .def_ro("many", &Parameter::list)
      .def_ro("required", &Parameter::required)
      .def_ro("negatable", &Parameter::negatable);
  nb::class_<Signature>(module, "Signature")
      .def_ro("command", &Signature::command)
      .def_ro("summary", &Signature::summary)
      .def_ro("parameters", &Signature::parameters, nb::rv_policy::copy);
  module.def("signatures", &cli::signatures);
}

}  // namespace
}  // namespace boolfit::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro chooses the parameter's type.
NB_MODULE(_core, module) {
  using namespace boolfit;
  using namespace boolfit::python;
  // Tracebacks and daemon threads often hold objects until the process ends.
  nb::set_leak_warnings(false);
  module.attr("version") = BOOLFIT_VERSION;
  const nb::handle input_error = bind_error<InputError>(
      module, "InputError", PyExc_ValueError, "A fault in an input, or a file that cannot be written.");
  bind_error<workflow::OptionError>(module, "OptionError", input_error,
                                    "An option that is missing or out of range, or that excludes another.");
  bind_error<Cancelled>(module, "Cancelled", PyExc_Exception, "A stop that left no answer.");
  bind_signatures(module);
  bind_networks(module);
  bind_call(module);
}
