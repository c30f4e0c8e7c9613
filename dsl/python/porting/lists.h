// Host code, such as a function that prunes configs, builds its lists in ways that the porter has other words for.
//
//   kept.append(config)                            kept += [config]
//   list(filter(lambda c: c.num_warps < 8, all))   [c for c in all if c.num_warps < 8]
#pragma once

#include "dsl/python/evaluator/objects.h"

namespace tegula::python::porting {

/// Rewrites the function's body. It leaves an `append` whose list may go by another name too.
void respell_lists(const Function& function, Node& body);

}  // namespace tegula::python::porting
