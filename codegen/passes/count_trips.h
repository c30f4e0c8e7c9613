// Makes every `for` step by one. The counter then cannot wrap past its bound, whatever the step's size or sign.
//
//     for %i from %start to %stop by %step {...}    =>    for %k from 0 to %trips by 1 { %i = %start + %k * %step ...}
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void count_trips(ir::Function& function);

}  // namespace tegula::codegen
