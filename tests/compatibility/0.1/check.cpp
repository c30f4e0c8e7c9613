#include "check.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>

namespace fs = std::filesystem;

void check(bool holds, std::string_view what, const char* file, int line) {
  if (holds) return;
  std::cerr << file << ":" << line << ": failed: " << what << "\n";
  std::exit(1);
}

std::string new_folder() {
  struct Folders : std::vector<std::string> {
    ~Folders() {
      for (const std::string& folder : *this) fs::remove_all(folder);
    }
  };
  static Folders made;
  std::string path = fs::temp_directory_path() / "tegula-XXXXXX";
  CHECK(mkdtemp(path.data()));
  return made.emplace_back(path);
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  CHECK(file);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const std::string& path, std::string_view text) { CHECK(std::ofstream(path) << text); }

std::string stored(std::string_view name) { return fs::path(RELEASE_FOLDER) / "stored" / name; }

std::string use_stored_cache() {
  const std::string folder = new_folder();
  fs::copy(stored("cache"), folder);
  // The cache does not trust an entry that others may write, as a checkout's may be.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    fs::permissions(entry, fs::perms::owner_read | fs::perms::owner_write);
  }
  setenv("TEGULA_CACHE_DIR", folder.c_str(), 1);
  setenv("TEGULA_CACHE_MB", "64", 1);
  return folder;
}

std::string output_of(void (*function)()) {
  const std::string path = new_folder() + "/output";
  const int usual = dup(STDOUT_FILENO);
  CHECK(std::freopen(path.c_str(), "w", stdout));
  function();
  std::fflush(stdout);
  dup2(usual, STDOUT_FILENO);
  close(usual);
  return read_file(path);
}
