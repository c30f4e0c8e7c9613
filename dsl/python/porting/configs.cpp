#include "dsl/python/porting/configs.h"

#include <llvm/ADT/STLExtras.h>

#include "dsl/python/constants.h"
#include "dsl/python/porting/conversions.h"

namespace tegula::python::porting {
namespace {

constexpr std::size_t most_listed_in_place = 3;

std::string spell_value(const Const& value) {
  const Code code = literal(from_const(value));
  if (code.is(Kind::function)) give_up("a C++ launch cannot pass the function {}", value);
  if (!code.is(Kind::tuple)) return code.text;
  return sformat("tl::Const::Tuple{{{}}}", joined(value.as<Const::Tuple>(), [](const Const& item) {
                   return std::holds_alternative<Const::Tuple>(item.variant())
                              ? sformat("tl::Const({})", spell_value(item))
                              : spell_value(item);
                 }));
}

std::string spell_entry(std::string_view name, std::string_view value) {
  if (name.find('\0') != std::string_view::npos) give_up("a parameter's name cannot hold a NUL");
  return sformat("{}_a = {}", quoted(name), value);
}

/// A name whose value varies, and for how many configs in a row each value stays.
struct Axis {
  std::size_t entry, run;
  std::vector<Const> values;
};

/// The outermost first. Empty if the configs are not every combination of integers, in the order of nested loops.
std::vector<Axis> find_axes(const std::vector<Config>& configs) {
  const std::vector<Config::Entry>& first = configs[0].entries;
  const auto has_same_names = [&](const Config& config) {
    return std::ranges::equal(config.entries, first, {}, &Config::Entry::name, &Config::Entry::name) &&
           config.zeroed == configs[0].zeroed;
  };
  if (!llvm::all_of(configs, has_same_names)) return {};
  std::vector<Axis> axes;
  std::size_t combinations = 1;
  for (std::size_t entry = 0; entry < first.size(); ++entry) {
    Axis axis{entry, 0, {}};
    for (std::size_t i = 0; i < configs.size(); ++i) {
      const Const& value = configs[i].entries[entry].value;
      if (llvm::is_contained(axis.values, value)) continue;
      if (axis.values.size() == 1) axis.run = i;
      axis.values.push_back(value);
    }
    if (axis.values.size() == 1) continue;
    for (std::size_t i = 0; i < configs.size(); ++i) {
      const Const& value = configs[i].entries[entry].value;
      const auto* number = std::get_if<std::int64_t>(&value.variant());
      if (!number || !std::in_range<int>(*number) || value != axis.values[i / axis.run % axis.values.size()]) return {};
    }
    combinations *= axis.values.size();
    axes.push_back(axis);
  }
  std::ranges::sort(axes, std::greater(), &Axis::run);
  for (const Axis& axis : axes) {
    if ((combinations /= axis.values.size()) != axis.run) return {};
  }
  return !axes.empty() && axes[0].run * axes[0].values.size() == configs.size() ? axes : std::vector<Axis>();
}

Lines loops_over(Unit& unit, const Config& model, const std::vector<Axis>& axes) {
  std::vector<std::string> values;
  for (const Config::Entry& entry : model.entries) values.push_back(spell_value(entry.value));
  Lines lines = {{0, "std::vector<tegula::Config> configs;"}};
  int depth = 0;
  for (const Axis& axis : axes) {
    const std::string& name = model.entries[axis.entry].name;
    values[axis.entry] = spell_name(name, unit.is_variable(spell_name(name)) || name == "configs" ? 2 : 1);
    lines.push_back({depth++, sformat("for (const int {} : {{{}}}) {{", values[axis.entry], joined(axis.values))});
  }
  for (auto [value, entry] : llvm::zip(values, model.entries)) value = spell_entry(entry.name, value);
  lines.push_back({depth, sformat("configs.push_back({{{}}});", joined(values))});
  while (depth > 0) lines.push_back({--depth, "}"});
  return lines;
}

Lines list_of(const std::vector<Config>& configs) {
  Lines lines = {{0, "std::vector<tegula::Config> configs = {"}};
  for (const Config& config : configs) lines.push_back({2, spell_config(config) + ","});
  lines.push_back({0, "};"});
  return lines;
}

}  // namespace

std::string spell_config(const Config& config) {
  return sformat("{{{}}}", joined(config.entries, [](const Config::Entry& entry) {
                   return spell_entry(entry.name, spell_value(entry.value));
                 }));
}

std::string spell_configs(Unit& unit, const std::string& kernel, std::vector<Config> configs) {
  const bool zeroes = llvm::any_of(configs, [](const Config& config) { return !config.zeroed.empty(); });
  if (configs.size() <= most_listed_in_place && !zeroes) return sformat("{{{}}}", joined(configs, spell_config));

  const std::vector<Axis> axes = find_axes(configs);
  Lines body = axes.empty() ? list_of(configs) : loops_over(unit, configs[0], axes);
  const auto spell_zeroed = [](const Config& config) {
    return sformat("zeroed = {{{}}};", joined(config.zeroed, quoted));
  };
  if (zeroes && llvm::all_of(configs, [&](const Config& config) { return config.zeroed == configs[0].zeroed; })) {
    body.push_back({0, "for (tegula::Config& config : configs) config." + spell_zeroed(configs[0])});
  } else {
    for (std::size_t i = 0; i < configs.size(); ++i) {
      if (!configs[i].zeroed.empty()) body.push_back({0, sformat("configs[{}].{}", i, spell_zeroed(configs[i]))});
    }
  }
  body.push_back({0, "return configs;"});
  return unit.add_function(kernel + "_configs", [&](const std::string& name) {
    Lines lines = {{0, sformat("std::vector<tegula::Config> {}() {{", name)}};
    append(lines, body, 1);
    lines.push_back({0, "}"});
    return lines;
  }) + "()";
}

}  // namespace tegula::python::porting
