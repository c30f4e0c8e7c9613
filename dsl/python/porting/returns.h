// A C++ function cannot return from within a TL_IF, whose arms must both be traced. So it sets a result instead.
//
//   if x < 0:            if x < 0:
//       return -1            result = -1
//   return x             else:
//                            result = x
//                        return result
#pragma once

#include <string>

#include "dsl/python/evaluator/objects.h"

namespace tegula::python::porting {

/// Whether no path leads through the block to what follows it.
bool always_leaves(const Node& block);

/// The body, with no `return` but at its end. Those in loops stay.
Node with_one_return(const Function& function, const Node& body, const std::string& result);

}  // namespace tegula::python::porting
