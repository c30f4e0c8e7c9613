#include "codegen/cuda/writer.h"

#include <llvm/ADT/StringRef.h>

#include "codegen/cuda/names.h"

namespace tegula::codegen {

void Writer::line(std::string_view text) {
  if (std::string_view(wanted_.file) != written_.file) {
    text_ += sformat("#line {} {}\n", wanted_.line, quoted(wanted_.file));
  } else if (wanted_.line != written_.line) {
    text_ += sformat("#line {}\n", wanted_.line);
  }
  written_ = wanted_;
  (text_.append(indent_, ' ') += text) += '\n';
}

std::string pin_lines(std::string_view source) {
  std::string pinned;
  std::string directive;
  llvm::StringRef line;
  for (llvm::StringRef rest = source; !rest.empty();) {
    std::tie(line, rest) = rest.split('\n');
    const bool is_directive = std::string_view(line).starts_with("#line ");
    if (is_directive) directive = line.split(" \"").first.str() + '\n';
    pinned += sformat("{}{}\n", is_directive ? "" : directive, line);
  }
  return pinned;
}

}  // namespace tegula::codegen
