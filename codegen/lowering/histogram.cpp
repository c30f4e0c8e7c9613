#include "codegen/lowering/collectives.h"

namespace tegula::codegen {

using namespace ir;

Value lower_histogram(ThreadBuilder& b, Value values, Value mask, const Layout& layout, std::int64_t bins,
                      const Layout& result) {
  const Value table = b.shared_buffer(int32, bins);
  const Value own_bins = b.address(table, b.index(result.registers, result.threads));
  // Unless bins are replicated, a thread clears the very ones that it reads. Marked territories are positive.
  const int territory = result.replicated() == 0 ? -1 : 0;
  b.write_shared(Opcode::store, own_bins, b.owned(b.filled(int1, 1, own_bins), result), b.filled(int32, 0, own_bins), 1,
                 territory);

  const DType wide = b.type(values).dtype.primitive_bitwidth() == 64 ? uint64 : uint32;
  const Value bin = b.cast(values, wide);
  const Value counted = b.compute(Opcode::bit_and, {mask, b.compute(Opcode::lt, {bin, b.filled(wide, bins, bin)})});
  b.write_shared(Opcode::atomic_add, b.address(table, bin), b.owned(counted, layout), b.filled(int32, 1, bin), 1);
  return b.load_shared(own_bins, {.shared = true, .territory = territory});
}

}  // namespace tegula::codegen
