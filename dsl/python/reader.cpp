#include "dsl/python/reader.h"

#include <algorithm>

#include "dsl/python/constants.h"
#include "dsl/python/decorators.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

bool uses_name(const Node& node, std::string_view name) {
  const bool is_name = node.kind == Syntax::name || node.kind == Syntax::alias || node.kind == Syntax::function;
  return (is_name && node.text == name) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return uses_name(child, name); });
}

void replace_global(Module& main, std::string_view name, const Const& value) {
  const std::size_t dot = name.rfind('.');
  const std::string_view global = name.substr(dot + 1);
  const Value imported =
      dot == std::string_view::npos ? Value() : evaluator().importer.import(name.substr(0, dot), &main);
  Module* module = dot == std::string_view::npos ? &main : known(imported).as<Module>();
  if (!module || module->is_stand_in || module->is_absent)
    fail("cannot replace {}: it is in no file that was read", name);
  if (!uses_name(module->tree(), global)) {
    fail("cannot replace {}: {} does not use that name", name, module->source().path());
  }
  module->replace(global, from_const(value));
}

void list_kernels(const Node& node, const Source& source, std::vector<std::string>& names) {
  const auto is_jit = [&](const Node& decorator) {
    return source.text_of(decorator).find("jit") != std::string_view::npos;
  };
  if (node.kind != Syntax::function) {
    for (const Node& child : node.children) list_kernels(child, source, names);
  } else if (std::ranges::any_of(node[0].children, is_jit)) {
    names.push_back(node.text);
  }
}

/// The type that an annotation gives a number: `tl.int64`, `"i64"`, `int` and so on.
std::optional<DType> annotated_dtype(const Node& annotation) {
  const Value dtype = attempt(
      [&] { return call(evaluator().stand_in("triton.runtime", "_annotated_dtype"), {{evaluate(annotation)}}); });
  return dtype.is<DType>() && !dtype.as<DType>()->is_ptr() ? std::optional(*dtype.as<DType>()) : std::nullopt;
}

void read_parameters(const Function& function, detail::Definition& definition) {
  const Frame among(Frame::Kind::host, *function.module, *function.source,
                    std::make_shared<Scope>(Scope{{}, function.closure}));
  for (const Node& node : function.parameters().children) {
    const Step step(node);
    if (definition.parameters.size() == limits::parameters)
      give_up("a kernel may have at most {} parameters", limits::parameters);
    if (node.kind == Syntax::starred_parameter || node.kind == Syntax::double_starred_parameter) {
      function.source->refuse(node.begin, node.end, "a kernel cannot take any number of arguments. Pass a tuple");
    }
    detail::Parameter& parameter =
        definition.parameters.emplace_back(detail::Parameter{node.text, detail::ParameterKind::any});
    if (is_constexpr(node[0])) parameter.kind = detail::ParameterKind::constant;
    if (parameter.kind == detail::ParameterKind::any && !node[0].is_absent())
      parameter.dtype = annotated_dtype(node[0]);
  }
}

void read_defaults(const Function& function, detail::Definition& definition) {
  for (const auto& [name, value] : function.defaults) {
    if (value.is_unknown()) definition.unread += "\n" + value.as<Object>()->unknown;
    if (!value.is_unknown()) definition.defaults.entries.push_back({name, to_const(value)});
  }
}

}  // namespace

std::shared_ptr<Evaluator> open_input(Input input) {
  auto owner = std::make_shared<Evaluator>(std::move(input.search_path), std::move(input.machine));
  const Evaluator::Use use(*owner);
  for (const auto& [module, given] : input.modules) owner->importer.add(module, given.path, given.text);
  Module& main = owner->importer.open(input.path, input.text);
  for (const Config::Entry& entry : input.globals.entries) replace_global(main, entry.name, entry.value);
  return owner;
}

Value find_kernel(Module& main, std::string_view name) {
  const std::string& path = main.source().path();
  const std::string_view global = name.substr(0, name.find_first_of(".(["));
  const std::optional<Value> found = main.find_final(global);
  if (!found) {
    std::vector<std::string> names;
    list_kernels(main.tree(), main.source(), names);
    fail("{} has no kernel '{}'. {}", path, name, names.empty() ? "It defines none" : "It defines " + joined(names));
  }
  Value kernel = global == name ? *found : attempt([&] { return evaluator().evaluate_text(name, main); });
  if (kernel.is_unknown()) fail("{}: cannot tell what '{}' is\n{}", path, name, kernel.as<Object>()->unknown);
  const Function* function = wrapped_function(kernel);
  if (!function || function->node->kind != Syntax::function || (!function->is_jit && function->unread.empty())) {
    fail("{}: '{}' is not a @triton.jit function, but {}", path, name, kernel);
  }
  return kernel;
}

detail::Definition read_kernel(Input input, std::string_view name) {
  const std::shared_ptr<Evaluator> owner = open_input(std::move(input));
  const Evaluator::Use use(*owner);
  return define_kernel(owner, find_kernel(owner->importer.main(), name));
}

detail::Definition define_kernel(const std::shared_ptr<Evaluator>& owner, const Value& kernel) {
  const Function& function = *wrapped_function(kernel);
  detail::Definition definition{function.name, owner->locate(*function.source, *function.node)};

  definition.body = [owner, kernel](std::span<detail::Traced> arguments) {
    const Evaluator::Use tracing(*owner);
    trace_kernel(*wrapped_function(kernel), arguments);
  };
  read_parameters(function, definition);
  read_decorators(kernel, owner, definition);
  // A default must not stand in silently for what a config or a heuristic would have set.
  if (definition.unread.empty() && !function.lacks_settings) read_defaults(function, definition);
  definition.unread += function.unread;
  return definition;
}

Const evaluate_text(std::string_view text, const Arguments* arguments) {
  static Evaluator shared({}, []() -> Machine { give_up("this expression cannot ask about the GPU"); });
  const Evaluator::Use use(shared);
  Module& globals = *shared.importer.import("_expressions").as<Module>();
  const auto scope = std::make_shared<Scope>();
  for (const std::string_view name : Touches(shared.parse_text(text)).mentioned) {
    if (const Argument* argument = arguments ? arguments->find(name) : nullptr)
      scope->names.set(name, from_argument(*argument));
  }
  const Value value = shared.evaluate_text(text, globals, scope);
  Const constant = to_const(value);
  if (std::holds_alternative<Expression>(constant.variant())) fail("{} is {}, which is not a plain value", text, value);
  return constant;
}

}  // namespace tegula::python
