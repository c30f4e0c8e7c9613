#include "dsl/python/porting/kernels.h"

#include <llvm/ADT/STLExtras.h>

#include "dsl/python/constants.h"
#include "dsl/python/decorators.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/porting/configs.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

/// Whether a heuristic tests `args["name"]` for None.
bool asks_if_none(const Node& node, const std::string& name) {
  if (node.kind == Syntax::comparison && node[1][0].kind == Syntax::none && !node[0].children.empty() &&
      node[0].children.back().text == name)
    return true;
  return llvm::any_of(node.children, [&](const Node& child) { return asks_if_none(child, name); });
}

bool gives_flag(const Node& node) {
  if (node.kind == Syntax::lambda) return gives_flag(node[1]);
  if (node.kind == Syntax::logical) return llvm::all_of(node.children, gives_flag);
  if (node.kind == Syntax::call) return is_among(node[0].text, {"bool", "isinstance", "any", "all"});
  return node.kind == Syntax::comparison || (node.kind == Syntax::unary && node.text == "not");
}

class KernelPorter {
 public:
  KernelPorter(Unit& unit, const std::shared_ptr<Evaluator>& owner, const Value& kernel)
      : unit_(unit), function_(*wrapped_function(kernel)), definition_(define_kernel(owner, kernel)) {
    for (Value layer = kernel; layer.is<Instance>(); layer = Value(*layer.as<Instance>()->attributes.find("fn")))
      read_layer(layer);
  }

  void run() {
    std::vector<Type> types;
    for (const detail::Parameter& parameter : definition_.parameters) types.push_back(type_of(parameter));
    const Ported ported = port_function(unit_, function_, types, Role::kernel);
    const std::string name = spell_name(function_.name);
    const Frame among(Frame::Kind::host, *function_.module, *function_.source);
    const Step step(*function_.node);
    const Lines settings = chain();

    Lines kernel = unit_.heading(function_);
    append(kernel, ported.lines(sformat("TL_KERNEL({}{}", name, types.empty() ? "" : ",")));
    if (llvm::any_of(ported.parameters, [&](const Ported::Parameter& each) { return unit_.is_variable(each.name); })) {
      kernel.insert(kernel.begin(),
                    {{0, "#pragma GCC diagnostic push"},
                     {0, "#pragma GCC diagnostic ignored \"-Wshadow\"", "// a parameter has a kernel's name"}});
      kernel.push_back({0, "#pragma GCC diagnostic pop"});
    }
    if (!settings.empty()) {
      kernel.insert(kernel.begin(), Line{0, "namespace untuned {"});
      append(kernel, {{0, "}", "// namespace untuned"}, {}});
    }
    for (const std::string& note : notes_) append(kernel, comments_of(note));
    if (!settings.empty()) {
      append(kernel, {{0, sformat("const tegula::Kernel {} =", name)}, {2, "untuned::" + name}});
      append(kernel, settings, 4);
      kernel.back().code += ';';
    }
    unit_.add_kernel(function_, std::move(kernel), ported.locals);
  }

 private:
  void read_layer(const Value& layer) {
    const auto is = [&](std::string_view type) {
      return is_instance(layer, evaluator().stand_in("triton.runtime", type));
    };
    attempt([&] {
      if (is("Autotuner") && prune_.is<None>() && definition_.tuning.prune)
        prune_ = attribute(layer, "early_config_prune");
      if (!is("Heuristics")) return None();
      const Value functions = attribute(layer, "values");
      for (const Value& name : items_of(functions)) {
        if (std::ranges::count(definition_.heuristics, to_text(name), &Heuristic::name) > 0)
          heuristics_.emplace_back(to_text(name), get_item(functions, name));
      }
      return None();
    });
  }

  Type type_of(const detail::Parameter& parameter) {
    Usage usage = unit_.usage.of(function_).at(parameter.name);
    if (parameter.kind != detail::ParameterKind::constant) {
      if (usage.has(Use::sequence)) return {Kind::tensors};
      // Strings and dtypes are constants, however they are passed.
      return usage.has(Use::text) || usage.has(Use::dtype) ? Type{Kind::constant} : tensor();
    }
    for (const auto& [name, heuristic] : heuristics_) {
      if (heuristic.is<Function>() && asks_if_none(*heuristic.as<Function>()->node, parameter.name))
        usage.note(Use::none, true);
    }
    Values samples;
    for (const Config& config : definition_.tuning.configs) {
      const auto entry = std::ranges::find(config.entries, parameter.name, &Config::Entry::name);
      if (entry != config.entries.end()) samples.push_back(from_const(entry->value));
    }
    if (!samples.empty() && llvm::all_of(samples, std::mem_fn(&Value::is<Int>))) usage.note(Use::integer, true);
    if (const Value* value = function_.defaults.find(parameter.name); value && !value->is_unknown())
      samples.push_back(*value);
    const Type type = usage.constant_type(samples);
    // A heuristic may give a remainder, or None, for a condition.
    const auto gives_more = [&](const auto& entry) {
      const auto* function = entry.second.template as<Function>();
      return entry.first == parameter.name && !(function && function->node && gives_flag(*function->node));
    };
    return type.is(Kind::boolean) && llvm::any_of(heuristics_, gives_more) ? Type{Kind::constant} : type;
  }

  /// The calls that follow the kernel's name.
  Lines chain() {
    if (definition_.debug) note("is in debug mode in Python. Launch it with \"debug\"_a = true");
    if (!definition_.unread.empty())
      note("has decorators or defaults that could not be evaluated, so a launch must give what they would set",
           definition_.unread.substr(1));
    std::vector<std::string> annotated;
    std::vector<std::string> unspecialized;
    for (const detail::Parameter& parameter : definition_.parameters) {
      if (parameter.dtype)
        annotated.push_back(sformat("{{{}, {}}}", quoted(parameter.name), literal(*parameter.dtype).text));
      if (!parameter.specialize) unspecialized.push_back(quoted(parameter.name));
    }
    Lines lines;
    if (!annotated.empty()) lines.push_back({0, sformat(".annotate({{{}}})", joined(annotated))});
    if (!unspecialized.empty()) lines.push_back({0, sformat(".do_not_specialize({{{}}})", joined(unspecialized))});
    const Lines computed = heuristics();
    if (!definition_.defaults.entries.empty())
      lines.push_back({0, sformat(".defaults({})", spell_config(definition_.defaults))});
    append(lines, computed);
    if (!definition_.tuning.configs.empty()) lines.push_back({0, autotune()});
    return lines;
  }

  Lines heuristics() {
    Lines lines;
    for (const auto& [name, heuristic] : heuristics_) {
      const Value outcome = attempt([&, &name = name, &heuristic = heuristic] {
        return append(lines, port_heuristic(name, heuristic), 2), None();
      });
      if (!outcome.is_unknown()) continue;
      note(sformat("has a heuristic for {} that could not be ported, so a launch must give that", name),
           outcome.as<Object>()->unknown);
      std::erase_if(definition_.defaults.entries,
                    [&name = name](const Config::Entry& entry) { return entry.name == name; });
    }
    if (lines.empty()) return {};
    lines.insert(lines.begin(), Line{0, ".heuristics({"});
    lines.push_back({0, "})"});
    return lines;
  }

  Lines port_heuristic(const std::string& name, const Value& heuristic) {
    const Function& function = users_function(heuristic, 1);
    const std::vector<Type> types = {{Kind::arguments}};
    if (function.node->kind != Syntax::lambda)
      return {{0, sformat("{{{}, {}}},", quoted(name), unit_.helper(function, types).name)}};
    const Ported ported = port_function(unit_, function, types, Role::heuristic);
    const std::string& args = ported.parameters[0].name;
    const bool uses_them = llvm::any_of(ported.body, [&](const Line& line) { return is_read_in(line.code, args); });
    const std::string opening =
        sformat("{{{}, [](const tegula::Arguments&{}) {{", quoted(name), uses_them ? " " + args : "");
    if (ported.body.size() == 1) return {{0, sformat("{} {} }}}},", opening, ported.body[0].code)}};
    Lines lines = {{0, opening}};
    append(lines, ported.body, 1);
    lines.push_back({0, "}},"});
    return lines;
  }

  std::string autotune() {
    std::vector<Config> configs = definition_.tuning.configs;
    // What no config changes need not be said, unless it is asked for.
    for (const auto& [option, usual] : {std::pair{"num_stages", 3}, {"num_warps", 4}}) {
      const auto is_usual = [&option = option, &usual = usual](const Config::Entry& entry) {
        return entry.name == option && entry.value == usual;
      };
      const auto can_spare_it = [&](const Config& config) {
        return config.entries.size() > 1 && llvm::any_of(config.entries, is_usual);
      };
      if (!prune_.is<None>() || !llvm::all_of(configs, can_spare_it) || unit_.usage.of(function_).contains(option))
        continue;
      for (Config& config : configs) std::erase_if(config.entries, is_usual);
    }
    std::string text = ".configs = " + spell_configs(unit_, function_.name, configs);
    if (!definition_.tuning.key.empty()) text += sformat(", .key = {{{}}}", joined(definition_.tuning.key, quoted));
    if (!prune_.is<None>()) text += ", .prune = " + prune();
    return sformat(".autotune({{{}}})", text);
  }

  std::string prune() {
    const Value name = attempt([&] {
      const Function& function = users_function(prune_, 2);
      std::vector<Type> types = {{Kind::configs}};
      types.resize(function.parameters().children.size(), {Kind::arguments});
      return unit_.helper(function, types).name;
    });
    if (!name.is_unknown()) return to_text(name);
    // The configs that it would drop may give wrong results, so tuning must not go ahead without it.
    note("has an early_config_prune that could not be ported. Write it, or give the tuned values at the launch",
         name.as<Object>()->unknown);
    return unit_.add_function(function_.name + "_prune", [](const std::string& stub) -> Lines {
      return {{0, sformat("std::vector<tegula::Config> {}(std::vector<tegula::Config>, const tegula::Arguments&) {{",
                          stub)},
              {1, sformat("throw tegula::Error(\"{} is not written yet\");", stub)},
              {0, "}"}};
    });
  }

  static const Function& users_function(const Value& value, std::size_t parameters) {
    const auto* function = known(value).as<Function>();
    const auto is_plain = [](const Node& parameter) { return parameter.kind != Syntax::double_starred_parameter; };
    if (!function || function->module->is_stand_in ||
        std::cmp_not_equal(llvm::count_if(function->parameters().children, is_plain), parameters))
      give_up("the porter needs a plain function of {} arguments, and not {}", parameters, value);
    return *function;
  }

  /// The source gets the first line as a comment.
  void note(const std::string& text, std::string_view why = {}) {
    notes_.push_back(sformat("{} {}", function_.name, text));
    unit_.note(sformat("{}{}{}", notes_.back(), why.empty() ? "" : "\n", why));
  }

  Unit& unit_;
  const Function& function_;
  detail::Definition definition_;
  std::vector<std::pair<std::string, Value>> heuristics_;
  Value prune_;
  std::vector<std::string> notes_;
};

}  // namespace

void port_kernel(Unit& unit, const std::shared_ptr<Evaluator>& owner, const Value& kernel) {
  KernelPorter(unit, owner, kernel).run();
}

}  // namespace tegula::python::porting
