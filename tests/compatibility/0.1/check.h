// What the programs share. It shows nothing of Tegula, so each program sees only the header that it is about.
#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Ends the program with status 1 unless it holds.
void check(bool holds, std::string_view what, const char* file = __builtin_FILE(), int line = __builtin_LINE());

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

/// Checks that a statement throws a tegula::Error that holds this word, which is a name or a number from the call.
#define REFUSED(word, ...)                \
  try {                                   \
    (void)(__VA_ARGS__);                  \
    check(false, "throws " #__VA_ARGS__); \
  } catch (const tegula::Error& error) {  \
    CHECK(holds(error.what(), word));     \
  }

inline bool holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// A new folder, which is removed at exit.
std::string new_folder();
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view text);

/// The path of something in stored/.
std::string stored(std::string_view name);
/// Turns the cache on, in a copy of stored/cache. Gives its folder.
std::string use_stored_cache();

/// What the function writes to standard output.
std::string output_of(void (*function)());

/// Launches a kernel named "checked", whose tuning checks the configs BLOCK=4 and BLOCK=3. The second cannot be used.
void launch_checked_kernel();
