#include "dsl/python/decorators.h"

#include <algorithm>

#include "dsl/python/constants.h"
#include "dsl/python/evaluator/operators.h"

namespace tegula::python {
namespace {

/// Options of Triton's launches that change only the speed, and that Tegula does not have.
bool is_foreign_option(std::string_view name) {
  return name == "num_ctas" || name == "maxnreg" || name == "ir_override";
}

class Decorators {
 public:
  Decorators(std::shared_ptr<Evaluator> owner, detail::Definition& definition)
      : owner_(std::move(owner)), definition_(definition) {
    Values names;
    for (const detail::Parameter& parameter : definition.parameters) names.emplace_back(parameter.name);
    names_ = make_tuple(std::move(names));
  }

  void read(const Value& layer) {
    const auto is = [&](std::string_view type) {
      return is_instance(layer, evaluator().stand_in("triton.runtime", type));
    };
    const Value outcome = attempt([&] {
      if (is("JITFunction")) read_jit(layer);
      if (is("Heuristics")) read_heuristics(layer);
      if (is("Autotuner") && definition_.tuning.configs.empty()) read_autotuner(layer);
      return None();
    });
    if (outcome.is_unknown()) definition_.unread += "\n" + outcome.as<Object>()->unknown;
  }

 private:
  bool has_parameter(std::string_view name) const {
    return std::ranges::count(definition_.parameters, name, &detail::Parameter::name) > 0;
  }

  void read_jit(const Value& layer) {
    definition_.debug = truth(attribute(layer, "debug"));
    const Value unspecialized = attribute(layer, "do_not_specialize");
    for (std::size_t i = 0; i < definition_.parameters.size(); ++i) {
      detail::Parameter& parameter = definition_.parameters[i];
      parameter.specialize =
          !truth(compare("in", i, unspecialized)) && !truth(compare("in", parameter.name, unspecialized));
    }
  }

  void read_heuristics(const Value& layer) {
    const Value functions = attribute(layer, "values");
    for (const Value& name : items_of(functions)) {
      if (is_foreign_option(to_text(name)) && !has_parameter(to_text(name))) continue;
      const auto compute = [owner = owner_, function = get_item(functions, name),
                            names = names_](const Arguments& arguments) {
        const Evaluator::Use use(*owner);
        return to_const(call(function, {{LentArguments(arguments, names).mapping()}}));
      };
      definition_.heuristics.push_back({to_text(name), compute});
    }
  }

  Config read_config(const Value& given) const {
    Config config;
    const Value settings = call(attribute(given, "all_kwargs"));
    for (const Value& name : items_of(settings)) {
      if (is_foreign_option(to_text(name)) && !has_parameter(to_text(name))) continue;
      config.entries.push_back({to_text(name), to_const(get_item(settings, name))});
    }
    const Value zeroed = attempt([&] { return call(attribute(given, "_zeroed"), {{names_}}); });
    if (zeroed.is_unknown()) {
      fail(
          "{0}: a config of {1} has a pre_hook that does more than `zero_()` arguments. Load '{1}.fn', which is the "
          "kernel without its outermost decorator, and do the hook's work before each launch\n{2}",
          definition_.location, definition_.name, zeroed.as<Object>()->unknown);
    }
    for (const Value& name : items_of(zeroed)) config.zeroed.push_back(to_text(name));
    return config;
  }

  void read_autotuner(const Value& layer) {
    Tuning tuning;
    for (const Value& config : items_of(attribute(layer, "configs"))) tuning.configs.push_back(read_config(config));
    for (const Value& name : items_of(attribute(layer, "keys"))) {
      if (name.is<std::string>() && has_parameter(to_text(name))) tuning.key.push_back(to_text(name));
    }
    if (!attribute(layer, "early_config_prune").is<None>()) {
      tuning.accepts = [owner = owner_, layer, all = tuning.configs, names = names_](const Config& config,
                                                                                     const Arguments& arguments) {
        const Evaluator::Use use(*owner);
        const auto place =
            std::ranges::find(all, to_string(config), [](const Config& each) { return to_string(each); });
        return truth(
            call(attribute(layer, "_accepts"), {{place - all.begin(), LentArguments(arguments, names).mapping()}}));
      };
    }
    definition_.tuning = std::move(tuning);
  }

  std::shared_ptr<Evaluator> owner_;
  detail::Definition& definition_;
  Value names_;
};

}  // namespace

void read_decorators(const Value& kernel, const std::shared_ptr<Evaluator>& owner, detail::Definition& definition) {
  Decorators decorators(owner, definition);
  for (Value layer = kernel; layer.is<Instance>(); layer = Value(*layer.as<Instance>()->attributes.find("fn"))) {
    decorators.read(layer);
  }
}

}  // namespace tegula::python
