#include "tests/support/errors.h"

#include <cctype>
#include <mutex>
#include <string>

namespace tegula::test {
namespace {

std::mutex fault_mutex;  // The tuner traces on several threads.
Location fault;

bool names_line(const std::string& message, Location at) {
  const std::string_view path = at.file;
  const std::string line = std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(at.line);
  for (auto found = message.find(line); found != std::string::npos; found = message.find(line, found + 1)) {
    if (!std::isdigit(message[found + line.size()])) return true;
  }
  return false;
}

/// The line is read only once the action has run, as the action may mark it.
testing::AssertionResult check(const std::function<void()>& action, Words words, const Location* at) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string_view word : words) {
      if (message.find(word) != std::string::npos) continue;
      return testing::AssertionFailure() << "\"" << word << "\" is missing from: " << message;
    }
    if (at && !names_line(message, *at)) {
      return testing::AssertionFailure() << at->file << ":" << at->line << " is missing from: " << message;
    }
    return testing::AssertionSuccess() << message;
  }
  return testing::AssertionFailure() << "no Error was thrown";
}

}  // namespace

void mark_fault(Location at) {
  const std::lock_guard lock(fault_mutex);
  fault = at;
}

testing::AssertionResult fails_with(const std::function<void()>& action, Words words) {
  return check(action, words, nullptr);
}

testing::AssertionResult fails_at(Location at, const std::function<void()>& action, Words words) {
  return check(action, words, &at);
}

testing::AssertionResult fails_at_fault(const std::function<void()>& action, Words words) {
  return check(action, words, &fault);
}

}  // namespace tegula::test
