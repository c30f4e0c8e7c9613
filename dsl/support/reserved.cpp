#include "dsl/support/reserved.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "dsl/support/format.h"

namespace tegula {
namespace {

constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl"
    " concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default"
    " delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq NULL linux unix ";

constexpr std::string_view words =
    " alloca assert errno math_errhandling offsetof stderr stdin stdout"
    " BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC CSIGNAL EOF INFINITY LITTLE_ENDIAN LONG_BIT MAXFLOAT"
    " MAX_CANON MAX_INPUT NAN NDEBUG NFDBITS NZERO PIPE_BUF WEOF WORD_BIT"
    " Operand Tensor std tegula tl untuned ";

/// The limits, the mathematical constants, the error numbers and other families of macros.
constexpr std::string_view families =
    "^((BOOL|[SUW]?CHAR|U?SHRT|[UW]?INT[0-9A-Z_]*|U?L?LONG|S?SIZE|PTRDIFF|RAND|PATH|NAME|LINE|TMP|IOV)_(MAX|MIN|WIDTH)"
    "|M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)[fl]?"
    "|E(2BIG|ACCES|ADV|AGAIN|BAD[A-Z]+|BUSY|CHILD|COMM|DOM|EXIST|FAULT|FBIG|INTR|INVAL|IO|LOOP|NO[A-Z]{3,}|PERM|PIPE"
    "|OVERFLOW|RANGE|TIME)"
    "|HUGE_VAL.*|SNAN.*|FP_(INFINITE|NAN|NORMAL|SUBNORMAL|ZERO)|EXIT_(FAILURE|SUCCESS)|SEEK_(CUR|END|SET)|[FRWX]_OK"
    "|(CLOCK|CLONE|LC|PTHREAD|SCHED|STA|SYS|TEGULA)_.*|TL_(IF|WHILE|KERNEL)|tegula_(body|make|branch|loop|kernel).*)$";

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  return list.find(sformat(" {} ", word)) != std::string_view::npos;
}

bool is_keyword(std::string_view name) { return is_listed(name, keywords); }

bool is_reserved(std::string_view name) {
  static const llvm::Regex macros(families);
  while (name.ends_with('_')) name.remove_suffix(1);
  return is_keyword(name) || is_listed(name, words) || macros.match(name);
}

}  // namespace tegula
