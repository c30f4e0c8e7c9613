// Loads, stores and atomics. In Python a block pointer or a descriptor is a named tuple, so a loop can carry it.
#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

using namespace std::string_view_literals;

const Value& window_class(std::string_view name) { return evaluator().stand_in("triton.language.core", name); }

Value make_window(std::string_view type, const Tensor& base, const tl::Scalars& shape, const tl::Scalars& strides,
                  const Shape& block_shape, Value last) {
  return make_sequence(Sequence::Kind::tuple,
                       {from_tensor(base), Result(shape).value, Result(strides).value,
                        make_tuple({block_shape.begin(), block_shape.end()}), std::move(last)},
                       window_class(type));
}

Names fields_of(const Value& window, std::string_view type) {
  if (!class_of(window).is_same(window_class(type))) refuse("expected a {}, but got {}", type, window);
  Names fields;
  for (const Value& field : items_of(attribute(window, "_fields")))
    fields.set(to_text(field), attribute(window, to_text(field)));
  return fields;
}

Value from_block_pointer(const tl::BlockPointer& block) {
  return make_window("block_pointer", block.base, block.shape, block.strides, block.block_shape,
                     Result(block.offsets).value);
}

tl::BlockPointer to_block_pointer(const Value& value) {
  const Names fields = fields_of(value, "block_pointer");
  Given a(fields);
  return {a["base"].tensor(), a.tensors("shape"), a.tensors("strides"), a.tensors("offsets"), a.shape("block_shape")};
}

tl::TensorDescriptor to_descriptor(const Value& value) {
  const Names fields = fields_of(value, "tensor_descriptor");
  Given a(fields);
  return {a["base"].tensor(), a.tensors("shape"), a.tensors("strides"), a.shape("block_shape"),
          a.flag("pads_with_nan")};
}

/// Refuses the options that are for the other kind of pointer.
bool takes_block_pointer(Given& a) {
  const bool is_block = is_block_pointer(a.value("pointer"));
  if (is_block && a.has("mask")) refuse("a block pointer takes boundary_check, and no mask");
  if (!is_block && !a.integers("boundary_check").empty()) refuse("boundary_check is for block pointers. Use a mask");
  return is_block;
}

Tensor load(Given& a) {
  if (!takes_block_pointer(a)) {
    if (!a.text("padding_option").empty()) refuse("padding_option is for block pointers. Use `other`");
    return tl::load(a["pointer"], a.optional("mask"), a.optional("other"),
                    {a.text("cache_modifier"), a.text("eviction_policy"), a.flag("volatile")});
  }
  if (a.has("other")) refuse("a block pointer takes padding_option, and no `other`");
  return tl::load(to_block_pointer(a.value("pointer")),
                  {a.integers("boundary_check"), a.text("padding_option"), a.text("cache_modifier"),
                   a.text("eviction_policy"), a.flag("volatile")});
}

Result store(Given& a) {
  if (takes_block_pointer(a)) {
    tl::store(to_block_pointer(a.value("pointer")), a["value"],
              {a.integers("boundary_check"), a.text("cache_modifier"), a.text("eviction_policy")});
  } else {
    tl::store(a["pointer"], a["value"], a.optional("mask"), {a.text("cache_modifier"), a.text("eviction_policy")});
  }
  return {};
}

void add_atomics(Functions& functions) {
  for (const auto& [name, function] : {std::pair{"atomic_add"sv, &tl::atomic_add},
                                       {"atomic_and", &tl::atomic_and},
                                       {"atomic_or", &tl::atomic_or},
                                       {"atomic_xor", &tl::atomic_xor},
                                       {"atomic_min", &tl::atomic_min},
                                       {"atomic_max", &tl::atomic_max},
                                       {"atomic_xchg", &tl::atomic_xchg}}) {
    functions.add(name, "pointer, val, mask=None, sem=None, scope=None", [f = function](Given& a) {
      return f(a["pointer"], a["val"], a.optional("mask"), {a.text("sem"), a.text("scope")});
    });
  }
  functions.add("atomic_cas", "pointer, cmp, val, sem=None, scope=None", [](Given& a) {
    return tl::atomic_cas(a["pointer"], a["cmp"], a["val"], {a.text("sem"), a.text("scope")});
  });
}

void add_descriptors(Functions& functions) {
  using Descriptor = tl::TensorDescriptor;
  functions.add("make_tensor_descriptor", "base, shape, strides, block_shape, padding_option='zero'", [](Given& a) {
    const Descriptor made = tl::make_tensor_descriptor(a["base"], a.tensors("shape"), a.tensors("strides"),
                                                       a.shape("block_shape"), a.text("padding_option"));
    return make_window("tensor_descriptor", made.base, made.shape, made.strides, made.block_shape, made.pads_with_nan);
  });
  functions.add("load_tensor_descriptor", "desc, offsets",
                [](Given& a) { return to_descriptor(a.value("desc")).load(a.tensors("offsets")); });
  for (const auto& [name, method] : {std::pair{"store_tensor_descriptor"sv, &Descriptor::store},
                                     {"_descriptor_add", &Descriptor::atomic_add},
                                     {"_descriptor_min", &Descriptor::atomic_min},
                                     {"_descriptor_max", &Descriptor::atomic_max},
                                     {"_descriptor_and", &Descriptor::atomic_and},
                                     {"_descriptor_or", &Descriptor::atomic_or},
                                     {"_descriptor_xor", &Descriptor::atomic_xor}}) {
    functions.add(name, "desc, offsets, value", [m = method](Given& a) {
      return (to_descriptor(a.value("desc")).*m)(a.tensors("offsets"), a["value"]), Result();
    });
  }
  functions.add("_descriptor_gather", "desc, rows, column",
                [](Given& a) { return to_descriptor(a.value("desc")).gather(a["rows"], a["column"]); });
  functions.add("_descriptor_scatter", "desc, value, rows, column", [](Given& a) {
    return to_descriptor(a.value("desc")).scatter(a["value"], a["rows"], a["column"]), Result();
  });
}

}  // namespace

bool is_block_pointer(const Value& value) { return class_of(value).is_same(window_class("block_pointer")); }

void refuse_unused_block_pointer() { give_up("this gives a new block pointer, and changes none. Assign the result"); }

void add_memory_functions(Functions& functions) {
  functions.add("load",
                "pointer, mask=None, other=None, boundary_check=(), padding_option='', cache_modifier='', "
                "eviction_policy='', volatile=False",
                load);
  functions.add("store", "pointer, value, mask=None, boundary_check=(), cache_modifier='', eviction_policy=''", store);
  functions.add("make_block_ptr", "base, shape, strides, offsets, block_shape, order", [](Given& a) {
    return from_block_pointer(tl::make_block_ptr(a["base"], a.tensors("shape"), a.tensors("strides"),
                                                 a.tensors("offsets"), a.shape("block_shape"), a.integers("order")));
  });
  functions.add("advance", "base, offsets", [](Given& a) {
    return from_block_pointer(tl::advance(to_block_pointer(a.value("base")), a.tensors("offsets")));
  });
  functions.add("_scratch", "shape, dtype", [](Given& a) { return tl::scratch(a.shape("shape"), a.dtype("dtype")); });
  add_atomics(functions);
  add_descriptors(functions);
}

}  // namespace tegula::python
