// `import` and `from`.
#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"

namespace tegula::python {

Value import_alias(const Node& statement, const Node& alias) {
  const Step step(alias);
  Importer& importer = evaluator().importer;
  if (statement.kind == Syntax::import) {
    Value module = importer.import(alias.text, &frame().module);
    return alias[0].is_absent() ? importer.import(bound_name(alias), &frame().module) : module;
  }
  Value module = importer.import(statement.text, &frame().module);
  if (alias.text == "*") return module;
  try {
    return attribute(module, alias.text);
  } catch (const Raised&) {
    raise_error("ImportError", "cannot import {} from {}", alias.text, statement.text);
  } catch (const Unevaluable& fault) {
    return make_unknown(fault.what());
  }
}

void check_import(const Node& statement) {
  for (const Node& alias : statement.children) {
    const Step step(alias);
    Importer& importer = evaluator().importer;
    const Value module =
        importer.import(statement.kind == Syntax::import ? alias.text : statement.text, &frame().module);
    if (!module.is<Module>()) continue;
    // `from package import module` does not need all that the package imports.
    const std::optional<Value> inner =
        statement.kind == Syntax::import ? std::nullopt : importer.find_submodule(*module.as<Module>(), alias.text);
    inner.value_or(module).as<Module>()->check_imports();
  }
}

void execute_import(const Node& statement) {
  Frame& here = frame();
  // Only within a `try` does it matter whether an import that is never used would fail.
  const bool may_fail = here.open_tries > 0;
  if (may_fail) check_import(statement);
  for (const Node& alias : statement.children) {
    const auto import = [&] { return import_alias(statement, alias); };
    if (alias.text == "*") {
      const Value module = may_fail ? import() : attempt(import);
      if (!here.scope && !module.is_unknown()) here.module.bind_star(module);
    } else if (!may_fail && !here.scope) {
      here.module.bind_import(statement, alias);
    } else {
      write_name(bound_name(alias), may_fail ? import() : attempt(import));
    }
  }
}

}  // namespace tegula::python
