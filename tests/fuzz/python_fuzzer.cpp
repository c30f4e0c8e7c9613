// Any text is read, checked and ported or else refused, and each kernel in it is traced to a well-formed function.
#include <cstdlib>

#include "dsl/language/trace.h"
#include "dsl/python/checking/check.h"
#include "dsl/python/evaluator/stand_ins.h"
#include "dsl/python/porting/porter.h"
#include "tests/fuzz/fuzzing.h"

namespace tegula::fuzz {
namespace {

using namespace python;

/// The reader's own modules, which are the richest host code at hand.
const MadeInputs made([] {
  Inputs inputs;
  for (const StandIn& file : stand_ins()) inputs.emplace_back(file.text);
  return inputs;
});

template <class Action>
void unless_refused(const Action& action) try {
  action();
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
}

/// The text may import itself as `again`. Any other module counts as installed, so no folder is ever searched.
Input input_of(const std::string& text) {
  const auto machine = [] { return Machine{"NVIDIA H100", 90, 132, std::int64_t{80} << 30, 227 << 10}; };
  const ModuleTexts modules = {{"again", {"again.py", text}},
                               {"sys", {"sys.py", "path = []\ndef _is_installed(module): return True"}}};
  return {"in.py", text, {}, {}, machine, modules};
}

/// Whether the text takes the name for a pointer.
bool is_pointer(const std::string& name, const std::string& text) {
  for (const char* before : {"load(", "store(", "ptr(", "descriptor(", "atomic_add("}) {
    if (text.find(before + name) != std::string::npos) return true;
  }
  return name.ends_with("ptr");
}

void try_tracing(const detail::Definition& definition, const std::string& text) {
  for (const DType element : {int32, float16}) {
    Signature signature;
    for (const detail::Parameter& parameter : definition.parameters) {
      const auto given = std::ranges::find(definition.defaults.entries, parameter.name, &Config::Entry::name);
      if (parameter.kind != detail::ParameterKind::constant) {
        signature.emplace_back(RunTimeType(is_pointer(parameter.name, text) ? element.pointer() : int32));
      } else {
        signature.emplace_back(std::in_place_type<Const>,
                               given == definition.defaults.entries.end() ? Const(16) : given->value);
      }
    }
    unless_refused([&] { trace(definition, signature, {.debug = element == int32}); });
  }
}

void try_checking(const std::string& text) {
  const std::shared_ptr<Evaluator> file = open_input(input_of(text));
  const Evaluator::Use use(*file);
  Module& main = file->importer.main();
  const std::vector<JitFunction> functions = jit_functions(main);
  Roles().note(main, functions);
  for (const JitFunction& function : functions) {
    check_kernel(file, function, [](const detail::Definition&) {});
    if (function.function()) unless_refused([&] { try_tracing(define_kernel(file, function.decorated), text); });
  }
  // Only what is asked for is evaluated.
  for (const std::string_view name : Touches(main.tree()).bound) {
    file->progress = {};
    unless_refused([&] { to_string(main.find_final(name).value_or(None())); });
  }
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tegula::fuzz;
  unsetenv("PYTHONPATH");
  const std::string text(as_text(data, size));
  if (text.find("_is_installed") != std::string::npos) return 0;
  unless_refused([&] { try_checking(text); });
  unless_refused([&] { tegula::python::port(input_of(text)); });
  return 0;
}
