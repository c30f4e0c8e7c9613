#include <tegula/language.h>

#include "dsl/language/trace.h"

namespace tegula::language::cuda {

using ir::Opcode;

Tensor globaltimer(Location at) {
  const Call call(at);
  return as_tensor(builder().make(Opcode::globaltimer, {}, {int64}));
}

Tensor smid(Location at) {
  const Call call(at);
  return as_tensor(builder().make(Opcode::smid, {}, {int32}));
}

int num_warps(Location at) {
  const Call call(at);
  return Trace::current().options.warps;
}

int num_threads(Location at) { return 32 * num_warps(at); }

void gdc_wait(Location at) {
  const Call call(at);
  builder().append({Opcode::gdc_wait});
}

void gdc_launch_dependents(Location at) {
  const Call call(at);
  builder().append({Opcode::gdc_launch_dependents});
}

}  // namespace tegula::language::cuda
