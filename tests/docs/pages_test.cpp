// That the manual's links lead somewhere, and that its commands, Triton source and quotations are true.
#include <sstream>

#include "tests/docs/manual.h"

namespace tegula::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using tools::Outcome;

const fs::path root = TEGULA_SOURCE;

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// The first group of each match.
std::set<std::string> find_all(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

std::set<fs::path> files_under(const fs::path& folder, std::string_view extension) {
  std::set<fs::path> found;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() == extension) found.insert(path);
  }
  EXPECT_FALSE(found.empty()) << "no " << extension << " in " << folder;
  return found;
}

class Pages : public Manual {
 protected:
  /// A page without its blocks.
  static std::string prose(const fs::path& page) {
    std::string text;
    bool in_block = false;
    for (const std::string& line : lines_of(get(page))) {
      in_block ^= line.starts_with("```");
      if (!in_block) text += '\n' + line;
    }
    return text;
  }

  /// The anchors that GitHub gives to a page's headings.
  static std::set<std::string> anchors(const fs::path& page) {
    std::set<std::string> found;
    for (std::string heading : find_all(prose(page), "\n#+ (.+)")) {
      std::erase_if(heading, [](unsigned char c) { return std::ispunct(c) && c != '-' && c != '_'; });
      for (char& c : heading) c = c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
      found.insert(heading);
    }
    return found;
  }

  static std::set<std::string> links(const fs::path& page) {
    const std::string without_code = std::regex_replace(prose(page), std::regex("`[^`\n]*`"), "");
    return find_all(without_code, R"(\]\((?!https?:)([^)]*)\))");
  }
};

TEST_F(Pages, EveryRelativeLinkLeadsToAFileAndAHeading) {
  std::set<fs::path> pages = files_under(root / "docs", ".md");
  pages.insert(root / "README.md");
  for (const fs::path& page : pages) {
    for (const std::string& link : links(page)) {
      SCOPED_TRACE(page.string() + " links to " + link);
      const std::size_t mark = link.find('#');
      const fs::path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      EXPECT_TRUE(fs::exists(target));
      if (mark == std::string::npos) continue;
      EXPECT_THAT(anchors(target), Contains(link.substr(mark + 1)));
    }
  }
}

TEST_F(Pages, TheReadmeLinksToEveryPage) {
  const std::set<std::string> linked = links(root / "README.md");
  for (const fs::path& page : files_under(root / "docs", ".md")) {
    EXPECT_THAT(linked, Contains(page.lexically_relative(root).string()));
  }
}

TEST_F(Pages, TheCommandLinePageHasTheProgramsCommandsAndFlags) {
  const fs::path page = root / "docs/command-line.md";
  std::string help = shell("tegula --help").out;
  const std::set<std::string> commands = find_all(help, "\n  ([a-z][a-z-]*)  ");
  EXPECT_THAT(commands, Contains("label"));
  for (const std::string& command : commands) {
    EXPECT_THAT(anchors(page), Contains(command));
    help += shell("tegula " + command + " --help").out;
  }
  const char* flag = "(--[a-z][a-z0-9-]*)";
  EXPECT_THAT(find_all(get(page), flag), testing::ContainerEq(find_all(help, flag)));
}

TEST_F(Pages, CommandsPrintWhatIsShown) {
  // These need PyTorch, and what it recorded on a GPU.
  const std::set<fs::path> not_run = {"porting/record.1.console", "porting/replay.1.console"};
  put("main.cpp", block("tutorial/a_first_kernel.1.cpp"));
  for (const fs::path& file : files_under(TEGULA_BLOCKS, ".console")) {
    if (not_run.contains(file.lexically_relative(TEGULA_BLOCKS))) continue;
    std::string script = "set -e", shown;
    for (const std::string& line : lines_of(get(file))) {
      if (line.starts_with("$ ")) {
        script += "; " + (line.starts_with("$ c++") ? TEGULA_COMPILER + line.substr(5) : line.substr(2));
      } else {  // the registers depend on NVRTC
        shown += line.starts_with("registers:") || line.starts_with("spills:") ? "...\n" : line + '\n';
      }
    }
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.code, 0) << script << '\n' << outcome.err;
    EXPECT_TRUE(is_shown(outcome.out, shown)) << script;
  }
}

TEST_F(Pages, ThePictureIsWhatTheSampleGives) {
  ASSERT_EQ(shell("tegula label tools/sample/roof.png --threshold 64 --out labels.png").code, 0);
  const Outcome shown = shell("tegula label - --out shown.npy <'" TEGULA_SOURCE "/docs/roof-labels.png'");
  EXPECT_THAT(shown.out, HasSubstr("133 components"));
  EXPECT_EQ(shell("tegula label labels.png --out given.npy && cmp given.npy shown.npy").code, 0);
}

TEST_F(Pages, TritonSourceIsUsable) {
  for (const fs::path& file : files_under(TEGULA_BLOCKS, ".python")) {
    put("block.py", "import triton\nimport triton.language as tl\n" + get(file));
    const Outcome outcome = shell("tegula check block.py");
    EXPECT_EQ(outcome.code, 0) << file << '\n' << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(": usable\n")) << file;
  }
}

TEST_F(Pages, TheLinesThatADiffAddsAreInTheSource) {
  for (const fs::path& file : files_under(TEGULA_BLOCKS, ".diff")) {
    std::string name, source;
    for (const std::string& line : lines_of(get(file))) {
      if (line.starts_with("+++ ")) {
        name = line.substr(4);
        source = get(root / name);
      } else if (line.starts_with('+')) {
        EXPECT_NE(source.find(line.substr(1)), std::string::npos) << name << " lacks " << line;
      }
    }
  }
}

}  // namespace
}  // namespace tegula::test
