// A kernel that was made up, with all that its launch needs.
#pragma once

#include <tegula/dtype.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tegula::test::random {

/// Triton source. Whichever statements are deleted or simplified, a kernel that still runs is still free of races.
struct Statement {
  /// One line or several. A body follows it, one level further in.
  std::string text;
  /// Texts that may stand in its place.
  std::vector<std::string> simpler{};
  /// A line that stores the value that it makes, if it makes one.
  std::string witness{};
  /// Whether it reaches memory that the kernel writes.
  bool is_ordered = false;
  std::optional<std::vector<Statement>> body{};
};

struct Buffer {
  DType dtype;
  /// For each program, if it is `split`.
  std::int64_t size = 0;
  /// Whether each program has a part of its own.
  bool split = false;
  /// How many elements past an aligned address it starts.
  int skew = 0;
};

struct Program {
  std::vector<Statement> body;
  /// The parameters, by name. Those that the body does not name are left out.
  std::map<std::string, Buffer> buffers;
  std::map<std::string, int> numbers;
  std::map<std::string, int> options;
  int grid_x = 1, grid_y = 1;
  /// Whether it keeps to what Triton can compile too.
  bool is_portable = false;

  int programs() const { return grid_x * grid_y; }
};

/// The same seed gives the same program with every compiler.
Program make_up(unsigned seed);

/// Triton does not keep a program's accesses in order, so its text gets barriers.
enum class Reader { tegula, triton };

/// A .py file with one kernel, named `made_up`.
std::string source_of(const Program& program, Reader reader = Reader::tegula);

/// The program without the parameters that it does not use.
Program trimmed(Program program);

/// The names and numbers in a text.
std::vector<std::string> words_of(std::string_view text);

/// Such as "tl.float32".
std::string spell(DType dtype);

}  // namespace tegula::test::random
