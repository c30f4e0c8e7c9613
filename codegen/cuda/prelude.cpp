#include "codegen/cuda/prelude.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include "dsl/support/format.h"

namespace tegula::codegen {

using ir::Opcode;

namespace {

constexpr std::string_view sources[] = {
#include "prelude.inc"
};

constexpr std::string_view type_names =
    "using u8 = unsigned char; using u16 = unsigned short; using u32 = unsigned; using u64 = unsigned long long;\n"
    "using i8 = signed char; using i16 = short; using i32 = int; using i64 = long long;\n"
    "using f16 = u16; using bf16 = u16; using e4m3 = u8; using e5m2 = u8;\n";

struct Paragraph {
  std::string_view name;
  std::string_view text;
};

const std::vector<Paragraph>& paragraphs() {
  static const std::vector<Paragraph> all = [] {
    std::vector<Paragraph> found;
    for (const llvm::StringRef source : sources) {
      ir::SmallVector<llvm::StringRef> pieces;
      source.split(pieces, "\n/// ");
      for (const llvm::StringRef piece : llvm::drop_begin(pieces))
        found.push_back({piece.split('\n').first, piece.split('\n').second});
    }
    return found;
  }();
  return all;
}

bool mentions(std::string_view text, std::string_view name) {
  const auto joins = [&](std::size_t at) {
    return at < text.size() && (llvm::isAlnum(text[at]) || text[at] == '_' || text[at] == '.' || text[at] == ':');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!joins(at - 1) && !joins(at + name.size())) return true;
  }
  return false;
}

/// The qualifiers of an access to global or scratch memory. One that may reach both names no space. PTX allows only one
/// of a volatile order, a cache operator and an eviction priority.
std::string qualifiers(const ir::Op& op) {
  const ir::Access& access = op.access;
  const char* space = access.shared ? ".shared" : access.scratch ? "" : ".global";
  if (op.is_atomic()) return sformat(".{}.{}{}", access.order, access.scope, space);
  if (!access.order.empty()) return sformat(".volatile{}", space);
  if (!access.cache.empty()) return sformat(".global.{}", access.cache);
  return access.eviction.empty() ? space : sformat(".global.L1::{}", access.eviction);
}

std::string atomic_operation(Opcode opcode, DType element) {
  const std::string_view name = to_string(opcode).substr(std::size("atomic"));
  const int bits = element.primitive_bitwidth();
  if (element.is_floating()) return bits == 16 ? "add.noftz." + c_type(element) : sformat("add.f{}", bits);
  if (opcode == Opcode::atomic_add) return sformat("add.u{}", bits);
  if (opcode == Opcode::atomic_min || opcode == Opcode::atomic_max) {
    return sformat("{}.{}{}", name, element.is_int_signed() ? 's' : 'u', bits);
  }
  return sformat("{}.b{}", opcode == Opcode::atomic_xchg ? "exch" : name, bits);
}

std::string operand_type(DType dtype) { return dtype == float32 ? "tf32" : dtype == int8 ? "s8" : c_type(dtype); }

/// "{%0, %1, %2, %3}".
std::string placeholders(int first, int end) {
  return "{" + joined(llvm::seq(first, end), [](int number) { return sformat("%{}", number); }) + "}";
}

}  // namespace

std::string c_type(DType dtype) {
  if (dtype.is_ptr()) return c_type(dtype.element_ty()) + "*";
  if (dtype.is_int()) return dtype.is_bool() ? "bool" : sformat("u{}", dtype.primitive_bitwidth());
  if (dtype.is_fp8()) return dtype == float8e4nv ? "e4m3" : "e5m2";
  return dtype == float64 ? "double" : dtype == float32 ? "float" : dtype == float16 ? "f16" : "bf16";
}

char register_constraint(DType element) {
  if (element == float32 || element == float64) return element == float32 ? 'f' : 'd';
  return element.itemsize() == 2 ? 'h' : element.itemsize() == 4 ? 'r' : 'l';
}

std::string Prelude::use(std::string_view name) { return "tl::" + *used_.emplace(name).first; }

std::string Prelude::use(const ir::Op& op, DType element) {
  if (op.access.matrices != ir::Access::Matrices::none) {
    const bool plain = op.access.matrices == ir::Access::Matrices::plain;
    return instance("TL_LOAD_MATRICES", plain ? "load_matrices" : "load_matrices_trans",
                    plain ? R"("")" : R"(".trans")");
  }
  if (op.access.shared && !op.access.scratch) return use(sformat("{}_shared", op.opcode));
  const std::string how = qualifiers(op);
  const std::string operation = op.is_atomic() ? atomic_operation(op.opcode, element) : "";

  std::string name = (op.is_atomic() ? "atomic." + operation : std::string(to_string(op.opcode))) + how;
  for (const std::string_view noise : {".global", ".shared", ".noftz", "L1::"}) {
    if (const std::size_t at = name.find(noise); at != std::string::npos) name.erase(at, noise.size());
  }
  if (op.access.scratch) name += op.access.shared ? ".scratch" : ".anywhere";

  if (!op.is_atomic())
    return instance(op.opcode == Opcode::load ? "TL_LOAD" : "TL_STORE", name, sformat(R"("{}")", how));
  if (op.access.width > 1) {
    const std::string spelling =
        element == float32 ? R"(".add", ".f32")" : sformat(R"(".add.noftz", ".{}x2")", c_type(element));
    return instance("TL_ADD_VECTOR", name + ".vector", sformat(R"("{}", {})", how, spelling));
  }
  const char* family = op.opcode == Opcode::atomic_cas ? "TL_ATOMIC_CAS"
                       : element == bfloat16           ? "TL_ATOMIC_ADD_BF16"
                                                       : "TL_ATOMIC";
  return instance(family, name,
                  sformat(R"({}, "{}", "{}", "{}")", c_type(element), register_constraint(element), how, operation));
}

std::string Prelude::use_fence(std::string_view order, std::string_view scope) {
  return instance("TL_FENCE", sformat("{}.{}", order, scope), sformat(R"("{}", "{}")", order, scope));
}

std::string Prelude::use(const Multiply& multiply, bool a_is_described) {
  const auto& [method, columns, fresh_steps, continues, a, b, sums] = multiply;
  if (method == DotMethod::fma) return use("multiply_add");
  if (sums.dtype == float64) return use("mma_f64");
  const std::string inputs = sformat("{}.{}", operand_type(a.dtype), operand_type(b.dtype));
  const char* output = sums.dtype == int32 ? "s32" : "f32";
  const std::string registers = sformat(R"({}, "{}")", c_type(sums.dtype), register_constraint(sums.dtype));
  const int depth = 32 / a.dtype.itemsize();
  if (method == DotMethod::mma) {
    return instance("TL_MMA", "mma." + inputs,
                    sformat(R"({0}, "m16n8k{1}.row.col.{2}.{3}.{2}")", registers, depth, output, inputs));
  }

  // wgmma_n256_bf16_bf16_nt: each operand is normal, transposed or in registers. PTX numbers the sums first.
  std::string name = sformat("wgmma.n{}.{}.{}{}", columns, inputs,
                             !a_is_described ? 'r'
                             : a.transposed  ? 't'
                                             : 'n',
                             b.transposed ? 't' : 'n');
  std::string immediates = sums.dtype == int32 ? "" : ", 1, 1";
  if (depth == 16 && a_is_described) immediates += a.transposed ? ", 1" : ", 0";
  if (depth == 16) immediates += b.transposed ? ", 1" : ", 0";
  const int count = columns / 2;
  const int last = count + (a_is_described ? 1 : 4);
  const std::string left = a_is_described ? sformat("%{}", count) : placeholders(count, last);
  return instance(a_is_described ? "TL_WGMMA" : "TL_WGMMA_FROM_REGISTERS", std::move(name),
                  sformat(R"({}, {}, "m64n{}k{}.{}.{}", "{}", "{}, {}, %{}", "%{}")", registers, count, columns, depth,
                          output, inputs, immediates, placeholders(0, count), left, last, last + 1));
}

std::string Prelude::instance(std::string_view family, std::string name, std::string_view arguments) {
  std::replace(name.begin(), name.end(), '.', '_');
  use(family);
  instances_.insert(sformat("{}({}, {})", family, name, arguments));
  return "tl::" + name;
}

std::string Prelude::text() const {
  // A paragraph may need others before it or, if it is a macro, after it.
  std::vector<const Paragraph*> chosen;
  for (const Paragraph& paragraph : paragraphs()) {
    if (used_.contains(paragraph.name)) chosen.push_back(&paragraph);
  }
  ensure(chosen.size() == used_.size(), "the prelude lacks a function");
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const Paragraph& other : paragraphs()) {
      if (!llvm::is_contained(chosen, &other) && mentions(chosen[i]->text, other.name)) chosen.push_back(&other);
    }
  }
  llvm::sort(chosen);

  std::string text = sformat("{}\nnamespace tl {{\n", type_names);
  for (const Paragraph* paragraph : chosen) text += paragraph->text;
  text += "}  // namespace tl\n\n";
  if (instances_.empty()) return text;
  return sformat("{}namespace tl {{\n{}\n}}  // namespace tl\n\n", text, joined(instances_, std::identity(), "\n"));
}

}  // namespace tegula::codegen
