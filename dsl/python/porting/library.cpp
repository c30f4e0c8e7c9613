#include "dsl/python/porting/library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace tegula::python::porting {
namespace {

using llvm::StringRef;
using enum Rule::Gives;
using enum Rule::Memory;

struct Row {
  StringRef names;
  /// In C++'s order, with the options after a bar. Those that are not listed make no difference.
  StringRef parameters;
  Rule::Gives gives = tensor;
  Rule::Memory memory = untouched;
};

constexpr Row rows[] = {
    {"program_id num_programs", "axis"},
    {"arange", "start end"},
    {"full", "shape value dtype", like_dtype},
    {"zeros _scratch", "shape dtype", like_dtype},
    {"zeros_like", "input", like_first},
    {"swizzle2d", "i j size_i size_j size_g", two},
    {"broadcast", "input other", two},
    {"broadcast_to reshape view", "input shape", like_first},
    {"expand_dims", "input axis", like_first},
    {"ravel abs", "x", like_first},
    {"permute trans", "input dims", like_first},
    {"join interleave", "a b"},
    {"split", "a", two},
    {"cat", "input other"},
    {"flip", "x dim", like_first},
    {"gather", "src index axis", like_first},
    {"topk", "x k dim", like_first},
    {"sort bitonic_merge", "x dim=-1 | descending", like_first},
    {"multiple_of max_contiguous max_constancy", "input values"},

    {"ceil cos erf exp exp2 floor log log2 rsqrt sigmoid sin sqrt sqrt_rn uint_to_uniform_float", "x", floats},
    {"add sub mul", "x y | sanitize_overflow", like_first},
    {"minimum maximum", "x y | propagate_nan", like_first},
    {"clamp", "x min max | propagate_nan", like_first},
    {"cdiv", "x div"},
    {"div_rn fdiv", "x y", floats},
    {"umulhi", "x y"},
    {"fma", "x y z", like_first},
    {"where", "condition x y"},
    {"cast to", "input dtype | fp_downcast_rounding bitcast", like_dtype},
    {"inline_asm_elementwise", "asm constraints args dtype is_pure pack", like_dtype, read},

    {"sum", "input axis=tl::none | keep_dims dtype", like_dtype},
    {"max min", "input axis=tl::none | keep_dims", like_first},
    {"max_with_indices min_with_indices", "input axis=tl::none | keep_dims", two},
    {"argmax argmin xor_sum reduce_or", "input axis=tl::none | keep_dims"},
    {"cumsum", "input axis=0 | reverse dtype", like_dtype},
    {"cumprod", "input axis=0 | reverse", like_first},
    {"softmax", "x dim", floats},
    {"histogram", "input num_bins mask"},
    {"reduce", "input axis=tl::none combine_fn | keep_dims"},
    {"associative_scan", "input axis combine_fn | reverse"},
    {"dot", "input other acc=tl::none | input_precision allow_tf32 max_num_imprecise_acc out_dtype", like_first},
    {"dot_scaled",
     "lhs lhs_scale=tl::none lhs_format rhs rhs_scale=tl::none rhs_format acc=tl::none | fast_math lhs_k_pack "
     "rhs_k_pack",
     floats},

    {"randint", "seed offset n_rounds"},
    {"rand randn", "seed offset n_rounds", floats},
    {"randint4x randn4x", "seed offset n_rounds", four},
    {"rand4x", "seed offsets:operand n_rounds", four},
    {"philox", "seed c0 c1 c2 c3 n_rounds", four},
    {"philox_impl", "c0 c1 c2 c3 k0 k1 n_rounds", four},
    {"pair_uniform_to_normal", "u1 u2", two},

    {"load", "pointer mask=tl::none other=tl::none | cache_modifier eviction_policy volatile", tensor, read},
    {"store", "pointer value mask=tl::none | cache_modifier eviction_policy", nothing, written},
    {"atomic_add atomic_and atomic_or atomic_xor atomic_min atomic_max atomic_xchg",
     "pointer val mask=tl::none | sem scope", tensor, written},
    {"atomic_cas", "pointer cmp val | sem scope", tensor, written},
    {"debug_barrier _gdc_wait _gdc_launch_dependents", "", nothing, written},

    {"make_block_ptr", "base shape:indices strides offsets block_shape order", block_pointer},
    {"advance", "base offsets", block_pointer},
    {"load_block", "pointer | boundary_check padding_option cache_modifier eviction_policy volatile", tensor, read},
    {"store_block", "pointer value | boundary_check cache_modifier eviction_policy", nothing, written},
    {"make_tensor_descriptor", "base shape:indices strides block_shape padding_option", descriptor},
    {"load_tensor_descriptor", "desc offsets", tensor, read},
    {"store_tensor_descriptor _descriptor_add _descriptor_min _descriptor_max _descriptor_and _descriptor_or "
     "_descriptor_xor",
     "desc offsets value", nothing, written},
    {"_descriptor_gather", "desc rows column", tensor, read},
    {"_descriptor_scatter", "desc value rows column", nothing, written},

    {"range", "arg1 arg2 step | num_stages loop_unroll_factor"},
    {"device_print", "prefix args={} | hex", nothing, written},
    {"device_assert", "cond msg=\"\" mask", nothing},
    {"static_assert", "cond:flag msg", nothing},
    {"assume", "cond", nothing},
    {"_globaltimer _smid", "", tensor, read},
    {"_num_warps _num_threads", "", integer},
};

/// Any other parameter takes an operand.
constexpr std::pair<Slot, StringRef> slots[] = {
    {Slot::pointer, "pointer base arg1 arg2 step div"},
    {Slot::integer, "axis dim start end k num_bins n_rounds pack loop_unroll_factor"},
    {Slot::optional_integer, "num_stages max_num_imprecise_acc"},
    {Slot::flag,
     "flag descending sanitize_overflow propagate_nan bitcast is_pure keep_dims reverse allow_tf32 fast_math "
     "lhs_k_pack rhs_k_pack volatile hex"},
    {Slot::text,
     "fp_downcast_rounding asm constraints input_precision lhs_format rhs_format cache_modifier eviction_policy sem "
     "scope padding_option prefix msg"},
    {Slot::dtype, "dtype out_dtype"},
    {Slot::shape, "shape block_shape values"},
    {Slot::integers, "dims order boundary_check"},
    {Slot::tensors, "args"},
    {Slot::indices, "indices strides offsets"},
    {Slot::function, "combine_fn"},
};

llvm::SmallVector<StringRef> words_of(StringRef text) {
  llvm::SmallVector<StringRef> words;
  text.split(words, ' ', -1, false);
  return words;
}

Slot slot_of(StringRef name) {
  const auto* found =
      llvm::find_if(slots, [&](const auto& row) { return llvm::is_contained(words_of(row.second), name); });
  return found == std::end(slots) ? Slot::operand : found->first;
}

/// A name that starts with a dot is a method of the first argument.
std::string spelling_of(StringRef name) {
  if (name == "static_assert") return "tl::static_assert_";
  if (name == "to") return ".to";
  if (name == "_scratch") return "tl::scratch";
  if (name.consume_back("_tensor_descriptor") && name != "make") return "." + name.str();
  if (name == "make") return "tl::make_tensor_descriptor";
  if (name.consume_front("_descriptor_")) return (name.size() > 3 ? "." : ".atomic_") + name.str();
  if (name.consume_front("_")) return "tl::cuda::" + name.str();
  name.consume_back("_block");
  return "tl::" + name.str();
}

Rule make_rule(StringRef name, const Row& row) {
  Rule rule{spelling_of(name), {}, row.gives, row.memory};
  bool is_option = false;
  for (const StringRef word : words_of(row.parameters)) {
    const auto [typed, otherwise] = word.split('=');
    const auto [parameter, like] = typed.split(':');
    is_option |= word == "|";
    if (word != "|")
      rule.parameters.push_back(
          {parameter.str(), slot_of(like.empty() ? parameter : like), otherwise.str(), is_option});
  }
  return rule;
}

}  // namespace

const Rule::Parameter* Rule::find(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

const Rule* find_rule(std::string_view name) {
  static const auto rules = [] {
    std::map<std::string, Rule, std::less<>> all;
    for (const Row& row : rows) {
      for (const StringRef each : words_of(row.names)) all.emplace(each, make_rule(each, row));
    }
    return all;
  }();
  const auto found = rules.find(name);
  return found == rules.end() ? nullptr : &found->second;
}

std::optional<Value> find_method(std::string_view type, std::string_view name) {
  const Value* own = find_member(evaluator().stand_in("triton.language.core", type), name);
  if (own && own->is<Function>() && own->as<Function>()->native) return *own;
  return type == "tensor" ? find_attribute(evaluator().importer.import("_language"), name) : std::nullopt;
}

Binding bind_arguments(const Function& function, const std::vector<std::string>& keywords) {
  const std::vector<Node>& parameters = function.parameters().children;
  Binding binding;
  auto next = parameters.begin();
  for (std::size_t place = 0; place < keywords.size(); ++place) {
    const std::string& keyword = keywords[place];
    const auto parameter = keyword.empty() ? next : std::ranges::find(parameters, keyword, &Node::text);
    if (parameter == parameters.end() || (keyword.empty() && parameter->kind == Syntax::keyword_only_parameter)) {
      keyword.empty() ? give_up("{}() takes fewer arguments", function.name)
                      : give_up("{}() has no parameter '{}'", function.name, keyword);
    }
    if (!keyword.empty() && binding.contains(keyword)) give_up("{}() got two values for '{}'", function.name, keyword);
    binding[parameter->text].push_back(place);
    if (keyword.empty() && next->kind == Syntax::parameter) ++next;
  }
  for (const Node& parameter : parameters) {
    const bool is_starred = parameter.kind >= Syntax::starred_parameter;
    if (!is_starred && !binding.contains(parameter.text) && !function.defaults.find(parameter.text))
      give_up("{}() needs a value for '{}'", function.name, parameter.text);
  }
  return binding;
}

}  // namespace tegula::python::porting
