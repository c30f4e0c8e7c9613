// Checking an Error's words and its line:
//
//   TL_KERNEL(odd_block) { tl::arange(0, at_fault(3)); }
//   EXPECT_TRUE(fails_at_fault([] { odd_block[1](); }, {"power of two", "3"}));
#pragma once

#include <gtest/gtest.h>
#include <tegula/error.h>

#include <functional>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace tegula::test {

using Words = std::initializer_list<std::string_view>;

/// Marks this line as the one that the next error must name.
void mark_fault(Location at = Location::current());

/// The same, within an expression: it gives its argument.
template <class T>
T&& at_fault(T&& value, Location at = Location::current()) {
  mark_fault(at);
  return std::forward<T>(value);
}

/// Whether the action throws an Error whose message holds all these words.
testing::AssertionResult fails_with(const std::function<void()>& action, Words words);

/// Whether the message also names this line of this file.
testing::AssertionResult fails_at(Location at, const std::function<void()>& action, Words words);

/// Whether the message also names the line that was marked last.
testing::AssertionResult fails_at_fault(const std::function<void()>& action, Words words);

}  // namespace tegula::test
