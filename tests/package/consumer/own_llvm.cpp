// A program that has LLVM too. Had the two copies met, LLVM would stop at an option that is registered twice.
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/raw_ostream.h>
#include <tegula/tegula.h>

static llvm::cl::opt<int> wanted("answer", llvm::cl::init(42));

TL_KERNEL(answer, tegula::Tensor out, int VALUE) { tegula::language::store(out, VALUE); }

int main(int argc, char** argv) {
  llvm::cl::ParseCommandLineOptions(argc, argv);
  llvm::StringMap<int> own;
  own["answer"] = wanted;
  const tegula::Array out(tegula::int32, {1});
  answer[1](out, wanted.getValue());
  llvm::outs() << "answer: " << out.to_vector<int>()[0] << ", the program's own: " << own["answer"] << '\n';
}
