#include "dsl/python/decorators.h"

#include "dsl/python/constants.h"
#include "dsl/python/evaluator/operators.h"

namespace tegula::python {
namespace {

bool is_among(const Value& name, const Value& names) { return truth(compare("in", name, names)); }

/// Options of Triton's launches that change only the speed, and that Tegula does not have.
bool is_foreign_option(const Value& name, const Value& parameters) {
  return is_among(name, make_tuple({"num_ctas", "maxnreg"})) && !is_among(name, parameters);
}

Config read_config(const Value& given, const Value& parameters) {
  Config config;
  const Value settings = call(attribute(given, "all_kwargs"));
  for (const Value& name : items_of(settings)) {
    if (!is_foreign_option(name, parameters))
      config.entries.push_back({to_text(name), to_const(get_item(settings, name))});
  }
  const Value zeroed = attempt([&] { return call(attribute(given, "_zeroed"), {{parameters}}); });
  if (zeroed.is_unknown()) {
    fail(
        "the config {{{}}} has a pre_hook that does more than `zero_()` arguments. Add '.fn' to the kernel's name to "
        "load it without its outermost decorator, and do the hook's work before each launch\n{}",
        config, zeroed.as<Object>()->unknown);
  }
  if (zeroed.is<None>()) {
    give_up(
        "a config's pre_hook sets the block shape of a descriptor. Give that and the config's values at the launch");
  }
  for (const Value& name : items_of(zeroed)) config.zeroed.push_back(to_text(name));
  return config;
}

std::vector<Config> read_configs(const Value& given, const Value& parameters) {
  std::vector<Config> configs;
  for (const Value& config : items_of(given)) configs.push_back(read_config(config, parameters));
  return configs;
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
  void read_jit(const Value& layer) {
    definition_.debug = truth(attribute(layer, "debug"));
    const Value unspecialized = attribute(layer, "do_not_specialize");
    for (std::size_t i = 0; i < definition_.parameters.size(); ++i) {
      detail::Parameter& parameter = definition_.parameters[i];
      parameter.specialize = !is_among(i, unspecialized) && !is_among(parameter.name, unspecialized);
    }
  }

  void read_heuristics(const Value& layer) {
    const Value functions = attribute(layer, "values");
    for (const Value& name : items_of(functions)) {
      if (is_foreign_option(name, names_)) continue;
      const auto compute = [owner = owner_, function = get_item(functions, name),
                            names = names_](const Arguments& arguments) {
        const Evaluator::Use use(*owner);
        return to_const(call(function, {{LentArguments(arguments, names).mapping()}}));
      };
      definition_.heuristics.push_back({to_text(name), compute});
    }
  }

  void read_autotuner(const Value& layer) {
    Tuning tuning{read_configs(attribute(layer, "configs"), names_)};
    for (const Value& name : items_of(attribute(layer, "keys"))) {
      if (is_among(name, names_)) tuning.key.push_back(to_text(name));
    }
    if (!attribute(layer, "early_config_prune").is<None>()) {
      tuning.prune = [owner = owner_, layer, names = names_](const std::vector<Config>&, const Arguments& arguments) {
        const Evaluator::Use use(*owner);
        return read_configs(call(attribute(layer, "_pruned"), {{LentArguments(arguments, names).mapping()}}), names);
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
