#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace tegula {

/// 32 hexadecimal digits that stand for these texts, in this order. Stored files rely on its never changing.
std::string digest(std::initializer_list<std::string_view> texts);

}  // namespace tegula
