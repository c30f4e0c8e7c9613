// Inline PTX. The operation takes and gives whole registers, so packing elements into them is ordinary arithmetic.
#include <llvm/ADT/StringRef.h>
#include <tegula/language.h>

#include "dsl/language/packs.h"

namespace tegula::language {

using ir::Value;

namespace {

constexpr std::string_view name = "inline_asm_elementwise";

/// What one of `$0`, `$1` and so on stands for.
struct Slot {
  bool is_result;
  /// The register's width: 1 for a predicate, which travels in 32 bits.
  int bits;
  /// The result whose register an argument starts in, or -1.
  int tied = -1;

  DType word() const { return integer_type(bits == 1 ? 32 : bits, false); }
};

/// LLVM's constraints. Every register becomes an untyped one, which any instruction of its width accepts.
std::vector<Slot> read_constraints(llvm::StringRef constraints) {
  std::vector<Slot> slots;
  for (llvm::StringRef item, rest = constraints; !rest.empty();) {
    std::tie(item, rest) = rest.split(',');
    llvm::StringRef kind = item.trim();
    if (kind.consume_front("~")) continue;
    const bool is_result = kind.consume_front("=");
    kind.consume_front("&");
    constexpr llvm::StringRef letters = "bchrfnildN";
    constexpr int widths[] = {1, 16, 16, 32, 32, 32, 32, 64, 64, 64};
    if (std::size_t tied = 0;
        !is_result && !kind.getAsInteger(10, tied) && tied < slots.size() && slots[tied].is_result) {
      slots.push_back({false, slots[tied].bits, static_cast<int>(tied)});
    } else if (kind.size() == 1 && letters.contains(kind[0])) {
      slots.push_back({is_result, widths[letters.find(kind[0])]});
    } else {
      refuse(R"({}: "{}" is not a constraint. Use r, h, l, f, d or b, with = before a result's)", name, item.str());
    }
  }
  return slots;
}

/// The text with `%0` for `$0` and `${0}`, in a scope of its own.
std::string translate(llvm::StringRef ptx, ir::ArrayRef<Slot> slots) {
  const auto spelling = [&](std::size_t n) { return sformat(slots[n].bits == 1 ? "predicate_{}" : "%{}", n); };
  std::string before = sformat("{{ // {}\n", name);
  std::string after = "\n";
  for (std::size_t n = 0; n < slots.size(); ++n) {
    const auto [is_result, bits, tied] = slots[n];
    if (bits == 1) before += sformat(".reg .pred {};\n", spelling(n));
    if (bits == 1 && is_result) after += sformat("selp.b32 %{}, 1, 0, {};\n", n, spelling(n));
    if (bits == 1 && !is_result) before += sformat("setp.ne.b32 {}, %{}, 0;\n", spelling(n), n);
    if (tied >= 0)
      before += sformat("mov.{} {}, {};\n", bits == 1 ? "pred" : sformat("b{}", bits), spelling(tied), spelling(n));
  }

  std::string text;
  while (!ptx.empty()) {
    if (ptx.consume_front("$$")) {
      text += '$';
    } else if (ptx.consume_front("$")) {
      const bool braced = ptx.consume_front("{");
      std::size_t n = 0;
      if (ptx.consumeInteger(10, n)) refuse("{}: a $ must be followed by an operand's number, or doubled", name);
      if (n >= slots.size()) refuse("{}: the text uses ${}, but there are {} operands", name, n, slots.size());
      if (braced) ptx = ptx.split('}').second;
      text += spelling(slots[n].tied < 0 ? n : slots[n].tied);
    } else {
      text.append(ptx[0] == '%' ? 2 : 1, ptx[0]);
      ptx = ptx.drop_front();
    }
  }
  return before + text + after + "}";
}

/// As in Triton, neighbours of fewer than 32 bits share a register.
int elements_per_register(DType dtype, int pack) { return std::clamp(32 / dtype.primitive_bitwidth(), 1, pack); }

int count_registers(ir::ArrayRef<DType> dtypes, int pack) {
  int count = 0;
  for (const DType dtype : dtypes) count += pack / elements_per_register(dtype, pack);
  return count;
}

void check_room(const Slot& slot, std::size_t n, DType dtype, int count) {
  if (count * dtype.primitive_bitwidth() <= slot.bits) return;
  refuse("{}: ${} has {} bits by its constraint, but must hold {} of {}", name, n, slot.bits, count, dtype);
}

Value packed(ir::ArrayRef<Tensor> elements, DType word) {
  const DType dtype = elements[0].dtype();
  if (elements.size() == 1 && dtype.is_int()) return convert(as_value(elements[0]), word);
  const int bits = dtype.primitive_bitwidth();
  Tensor all = zeros({}, word);
  for (const Tensor& element : llvm::reverse(elements)) {
    const Tensor own = (dtype.is_bool() ? element : element.to(integer_type(bits, false), {.bitcast = true})).to(word);
    all = &element == &elements.back() ? own : all << bits | own;
  }
  return as_value(all);
}

Tensor unpacked(const Tensor& word, DType dtype, int place) {
  const int bits = dtype.primitive_bitwidth();
  const Tensor shifted = place == 0 ? word : word >> place * bits;
  if (dtype.is_bool()) return (shifted & 1).to(dtype);
  return shifted.to(integer_type(bits, false)).to(dtype, {.bitcast = true});
}

}  // namespace

std::vector<Tensor> inline_asm_elementwise(std::string_view ptx, std::string_view constraints,
                                           const std::vector<Tensor>& arguments, const std::vector<DType>& dtypes,
                                           bool is_pure, int pack, Location at) {
  const Call call(at);
  if (dtypes.empty()) refuse("{} needs the dtype of at least one result", name);
  const Packs packs(name, arguments, pack);
  const std::vector<Slot> slots = read_constraints(constraints);
  std::vector<DType> given;
  for (const Tensor& argument : arguments) given.push_back(argument.dtype());
  const int results = count_registers(dtypes, pack);
  const int inputs = count_registers(given, pack);
  const auto is_result = std::mem_fn(&Slot::is_result);
  if (std::ssize(slots) != results + inputs || llvm::count_if(slots, is_result) != results ||
      !std::ranges::is_partitioned(slots, is_result)) {
    refuse(R"({}: with a pack of {} the constraints must name {} results and then {} arguments, but are "{}")", name,
           pack, results, inputs, constraints);
  }

  ir::Op op{ir::Opcode::assembly, {}, {}, {is_pure}};
  op.texts = {translate(ptx, slots)};
  for (ir::ArrayRef<Tensor> rest = packs.parts(); !rest.empty();) {
    const std::size_t n = results + op.operands.size();
    const int count = elements_per_register(rest[0].dtype(), pack);
    check_room(slots[n], n, rest[0].dtype(), count);
    op.operands.push_back(packed(rest.take_front(count), slots[n].word()));
    rest = rest.drop_front(count);
  }
  ir::SmallVector<ir::Type> types;
  for (int n = 0; n < results; ++n) types.push_back({slots[n].word(), packs.part_shape()});
  const ir::Values words = builder().append(std::move(op), types).results;

  std::vector<Tensor> parts;
  std::size_t n = 0;
  for (const DType dtype : dtypes) {
    const int count = elements_per_register(dtype, pack);
    for (int done = 0; done < pack; done += count, ++n) {
      check_room(slots[n], n, dtype, count);
      for (int place = 0; place < count; ++place) parts.push_back(unpacked(as_tensor(words[n]), dtype, place));
    }
  }
  return packs.blocks_from(parts);
}

}  // namespace tegula::language
