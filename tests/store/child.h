// Launching in other processes, which are this program started again with a job to do instead of its tests.
#pragma once

#include <cstdio>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

namespace tegula::test {

/// What a child printed: a line for each event, such as "compiling add x: *int32, ...", and for each step.
struct Transcript {
  std::string text;
  bool succeeded;

  /// The lines that start with these words.
  int count(std::string_view words) const;

  friend std::ostream& operator<<(std::ostream& out, const Transcript& transcript) { return out << transcript.text; }
};

/// Runs steps, split at semicolons, in a folder. A step that fails prints "error: ..." and ends the job.
///
///   NAME=VALUE                 sets an environment variable
///   add|tuned|cpp|twin N SKIP  launches on N elements, the first SKIP into an array, and prints "added K" if each grew
///                              by K. The first two are `add` and `tuned` of kernels.py, and the others are C++
///   tall N                     the same for `tall` of kernels.py, with a program along y for each element
///   dot                        prints "dot K" if `dot` of kernels.py gives K everywhere for two matrices of ones
///   raw                        launches with nothing but raw pointers into the GPU's memory
///   pack PATH, load PATH, embed PATH   saves a bundle, loads one, and loads one from memory
class Child {
 public:
  Child(const std::string& folder, const std::string& steps);
  Transcript wait();

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> output_;
};

}  // namespace tegula::test
