// Making, rearranging, reducing and multiplying blocks.
#include <llvm/ADT/StringRef.h>

#include "dsl/python/tracing/operands.h"

namespace tegula::python {
namespace {

using namespace std::string_view_literals;

Tensor expand_dims(Given& a) {
  Tensor result = a["input"].tensor();
  std::vector<int> axes = a.integers("axis");
  const auto rank = static_cast<int>(result.shape().size() + axes.size());
  for (int& axis : axes) axis += axis < 0 && axis >= -rank ? rank : 0;
  llvm::sort(axes);
  if (std::ranges::adjacent_find(axes) != axes.end()) refuse("expand_dims: an axis is given twice");
  for (const int axis : axes) result = tl::expand_dims(result, axis);
  return result;
}

void add_shapes(Functions& functions) {
  functions.add("program_id", "axis", [](Given& a) { return tl::program_id(to_int(a.value("axis"))); });
  functions.add("num_programs", "axis", [](Given& a) { return tl::num_programs(to_int(a.value("axis"))); });
  functions.add("swizzle2d", "i, j, size_i, size_j, size_g",
                [](Given& a) { return tl::swizzle2d(a["i"], a["j"], a["size_i"], a["size_j"], a["size_g"]); });
  functions.add("arange", "start, end",
                [](Given& a) { return tl::arange(to_int(a.value("start")), to_int(a.value("end"))); });
  functions.add("full", "shape, value, dtype",
                [](Given& a) { return tl::full(a.shape("shape"), a["value"], a.dtype("dtype")); });
  functions.add("zeros", "shape, dtype", [](Given& a) { return tl::zeros(a.shape("shape"), a.dtype("dtype")); });
  functions.add("zeros_like", "input", [](Given& a) { return tl::zeros_like(a["input"]); });
  functions.add("_dtype_of", "input", [](Given& a) { return Value(a["input"].tensor().dtype()); });
  functions.add("_shape_of", "input", [](Given& a) {
    const Shape shape = a["input"].tensor().shape();
    return make_tuple({shape.begin(), shape.end()});
  });

  functions.add("broadcast", "input, other", [](Given& a) { return tl::broadcast(a["input"], a["other"]); });
  functions.add("broadcast_to", "input, *shape",
                [](Given& a) { return tl::broadcast_to(a["input"], a.shape("shape")); });
  functions.add("expand_dims", "input, axis", expand_dims);
  functions.add("reshape", "input, *shape, can_reorder=False",
                [](Given& a) { return tl::reshape(a["input"], a.shape("shape")); });
  functions.add("view", "input, *shape", [](Given& a) { return tl::view(a["input"], a.shape("shape")); });
  functions.add("ravel", "x, can_reorder=False", [](Given& a) { return tl::ravel(a["x"]); });
  functions.add("permute", "input, *dims", [](Given& a) { return tl::permute(a["input"], a.integers("dims")); });
  functions.add("trans", "input, *dims", [](Given& a) { return tl::trans(a["input"], a.integers("dims")); });
  functions.add("join", "a, b", [](Given& a) { return tl::join(a["a"], a["b"]); });
  functions.add("split", "a", [](Given& a) { return tl::split(a["a"]); });
  functions.add("interleave", "a, b", [](Given& a) { return tl::interleave(a["a"], a["b"]); });
  functions.add("cat", "input, other, can_reorder=False", [](Given& a) { return tl::cat(a["input"], a["other"]); });
  functions.add("flip", "x, dim=None", [](Given& a) { return tl::flip(a["x"], a.integer("dim", -1)); });
  functions.add("gather", "src, index, axis",
                [](Given& a) { return tl::gather(a["src"], a["index"], a.integer("axis")); });
  functions.add("topk", "x, k, dim=None",
                [](Given& a) { return tl::topk(a["x"], a.integer("k"), a.integer("dim", -1)); });
  for (const auto& [name, function] : {std::pair{"sort"sv, &tl::sort}, {"bitonic_merge", &tl::bitonic_merge}}) {
    functions.add(name, "x, dim=None, descending=False",
                  [f = function](Given& a) { return f(a["x"], a.integer("dim", -1), {a.flag("descending")}); });
  }

  using Hint = std::pair<std::string_view, Tensor (*)(const Operand&, const Shape&)>;
  for (const auto& [name, function] : {Hint{"multiple_of", tl::multiple_of}, Hint{"max_contiguous", tl::max_contiguous},
                                       Hint{"max_constancy", tl::max_constancy}}) {
    functions.add(name, "input, values", [f = function](Given& a) { return f(a["input"], a.shape("values")); });
  }
}

tl::detail::Combine as_combine(const Value& function) {
  return [function](std::span<const Tensor> arguments) {
    std::vector<Tensor> results;
    const Value result = call(function, {items_of(Result(arguments).value)});
    point_here();
    if (result.is<None>()) return results;
    for (const Value& item : as_items(result)) results.push_back(to_tensor(item));
    return results;
  };
}

/// A tuple of blocks gives a tuple.
Result like_input(Given& a, const std::vector<Tensor>& results) {
  return a.value("input").is<Sequence>() ? Result(results) : Result(results[0]);
}

tl::Scalars inputs(Given& a, std::string_view name) {
  tl::Scalars blocks = a.tensors(name);
  if (blocks.empty()) refuse("this needs at least one block");
  return blocks;
}

void add_reductions(Functions& functions) {
  const auto chosen_dtype = [](Given& a) { return a.has("dtype") ? std::optional(a.dtype("dtype")) : std::nullopt; };
  functions.add("sum", "input, axis=None, keep_dims=False, dtype=None", [=](Given& a) {
    return tl::sum(a["input"], a.axis(), {a.flag("keep_dims"), chosen_dtype(a)});
  });
  for (const auto& [name, plain, indexed] :
       {std::tuple{"max"sv, &tl::max, &tl::max_with_indices}, {"min", &tl::min, &tl::min_with_indices}}) {
    functions.add(name, "input, axis=None, return_indices=False, return_indices_tie_break_left=True, keep_dims=False",
                  [f = plain, with_indices = indexed](Given& a) {
                    const tl::ReduceOptions options{a.flag("keep_dims")};
                    return a.flag("return_indices") ? Result(with_indices(a["input"], a.axis(), options))
                                                    : Result(f(a["input"], a.axis(), options));
                  });
  }
  const auto add = [&](std::string_view name, std::string_view parameters, auto function) {
    functions.add(name, parameters, [=](Given& a) { return function(a["input"], a.axis(), {a.flag("keep_dims")}); });
  };
  add("argmax", "input, axis=None, tie_break_left=True, keep_dims=False", tl::argmax);
  add("argmin", "input, axis=None, tie_break_left=True, keep_dims=False", tl::argmin);
  add("xor_sum", "input, axis=None, keep_dims=False", tl::xor_sum);
  add("reduce_or", "input, axis=None, keep_dims=False", tl::reduce_or);
  functions.add("cumsum", "input, axis=0, reverse=False, dtype=None", [=](Given& a) {
    return tl::cumsum(a["input"], a.integer("axis"), {a.flag("reverse"), chosen_dtype(a)});
  });
  functions.add("cumprod", "input, axis=0, reverse=False",
                [](Given& a) { return tl::cumprod(a["input"], a.integer("axis"), {a.flag("reverse")}); });
  functions.add("softmax", "x, dim=None, keep_dims=False, ieee_rounding=False",
                [](Given& a) { return tl::softmax(a["x"], a.integer("dim")); });
  functions.add("histogram", "input, num_bins, mask=None",
                [](Given& a) { return tl::histogram(a["input"], a.integer("num_bins"), a.optional("mask")); });

  functions.add("reduce", "input, axis, combine_fn, keep_dims=False", [](Given& a) {
    return like_input(a, tl::detail::reduce(inputs(a, "input"), a.axis(), as_combine(a.value("combine_fn")),
                                            {a.flag("keep_dims")}, {}));
  });
  functions.add("associative_scan", "input, axis, combine_fn, reverse=False", [](Given& a) {
    return like_input(a, tl::detail::scan(inputs(a, "input"), a.integer("axis"), as_combine(a.value("combine_fn")),
                                          {a.flag("reverse")}, {}));
  });
  functions.add("map_elementwise", "scalar_fn, *args, pack=1", [](Given& a) {
    const std::vector<Tensor> results =
        tl::detail::map(inputs(a, "args"), as_combine(a.value("scalar_fn")), a.integer("pack"), {});
    return results.empty() ? Result() : results.size() == 1 ? Result(results[0]) : Result(results);
  });
}

Tensor dot(Given& a) {
  const Value setting =
      a.has("input_precision") ? None() : call(evaluator().stand_in("os", "getenv"), {{"TRITON_F32_DEFAULT", ""}});
  const bool is_set = truth(setting);
  const std::string precision = llvm::StringRef(is_set ? to_text(setting) : a.text("input_precision")).lower();
  tl::DotOptions options{.input_precision = precision,
                         .out_dtype = a.has("out_dtype") ? a.dtype("out_dtype") : float32};
  if (a.has("allow_tf32") && !is_set) options.allow_tf32 = a.flag("allow_tf32");
  if (a.has("max_num_imprecise_acc")) options.max_num_imprecise_acc = a.integer("max_num_imprecise_acc");
  return tl::dot(a["input"], a["other"], a.optional("acc"), options);
}

Tensor dot_scaled(Given& a) {
  if (a.has("out_dtype") && a.dtype("out_dtype") != float32) refuse("dot_scaled: out_dtype must be tl.float32");
  return tl::dot_scaled(a["lhs"], a.optional("lhs_scale"), a.text("lhs_format"), a["rhs"], a.optional("rhs_scale"),
                        a.text("rhs_format"), a.optional("acc"),
                        {a.flag("fast_math"), a.flag("lhs_k_pack"), a.flag("rhs_k_pack")});
}

}  // namespace

void add_block_functions(Functions& functions) {
  add_shapes(functions);
  add_reductions(functions);
  functions.add(
      "dot",
      "input, other, acc=None, input_precision=None, allow_tf32=None, max_num_imprecise_acc=None, out_dtype=None", dot);
  functions.add("dot_scaled",
                "lhs, lhs_scale, lhs_format, rhs, rhs_scale, rhs_format, acc=None, fast_math=False, lhs_k_pack=True, "
                "rhs_k_pack=True, out_dtype=None",
                dot_scaled);
}

}  // namespace tegula::python
