#include "runtime/cuda/inline_ptx.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "dsl/support/format.h"

namespace tegula::cuda {

using llvm::StringRef;

bool has_inline_ptx(std::string_view code) { return StringRef(code).contains("{ // inline_asm_elementwise"); }

void blame_inline_ptx(std::string_view log, std::string_view ptx) {
  // "ptxas application ptx input, line 31; error   : Unknown modifier"
  StringRef complaint = StringRef(log).split("ptx input, line ").second.split('\n').first;
  llvm::SmallVector<StringRef> lines;
  StringRef(ptx).split(lines, '\n');
  std::size_t number = 0;
  if (complaint.consumeInteger(10, number) || number == 0 || number > lines.size()) return;

  // A missing semicolon is noticed only on a later line.
  const std::size_t end = lines[number - 1].data() - ptx.data();
  const StringRef before = ptx.substr(0, end);
  const auto [earlier, own] = before.rsplit("// begin inline asm");
  if (!has_inline_ptx(own)) return;

  // ".loc 2 17 0" stands for line 17 of `.file 2 "name"`.
  const auto [file, place] = earlier.rsplit("\t.loc\t").second.split(' ');
  const StringRef name = StringRef(ptx).split(sformat("\t.file\t{} \"", file.str())).second.split('"').first;
  fail("{}:{}: inline_asm_elementwise: ptxas refuses the PTX: {}\n    {}", name.str(), place.split(' ').first.str(),
       complaint.split(':').second.trim().str(), lines[number - 1].trim().str());
}

}  // namespace tegula::cuda
