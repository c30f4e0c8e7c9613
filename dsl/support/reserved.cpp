#include "dsl/support/reserved.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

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
    // Macros of the standard headers.
    " alloca assert errno issubnormal math_errhandling offsetof sched_priority stderr stdin stdout"
    " be16toh be32toh be64toh le16toh le32toh le64toh htobe16 htobe32 htobe64 htole16 htole32 htole64"
    " AIO_PRIO_DELTA_MAX BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC COLL_WEIGHTS_MAX CSIGNAL EOF EXPR_NEST_MAX INFINITY"
    " LONG_BIT MATH_ERREXCEPT MATH_ERRNO MAXFLOAT MAX_CANON MAX_INPUT NAN NDEBUG NFDBITS NZERO PIPE_BUF P_tmpdir"
    " TEMP_FAILURE_RETRY TIMER_ABSTIME TIME_UTC WORD_BIT"
    // Error numbers, but for those in `families`.
    " E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN EALREADY EBFONT EBUSY ECANCELED ECHILD ECHRNG"
    " ECOMM EDEADLK EDEADLOCK EDESTADDRREQ EDOM EDOTDOT EDQUOT EEXIST EFAULT EFBIG EHOSTDOWN EHOSTUNREACH EHWPOISON"
    " EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR EISNAM EL2HLT EL2NSYNC EL3HLT EL3RST ELNRNG ELOOP"
    " EMEDIUMTYPE EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENAVAIL ENFILE ENOSR ENXIO EOPNOTSUPP EOVERFLOW"
    " EOWNERDEAD EPERM EPFNOSUPPORT EPIPE ERANGE EREMCHG EREMOTE EREMOTEIO ERESTART ERFKILL EROFS ESHUTDOWN"
    " ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE ETIME ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS"
    " EWOULDBLOCK EXDEV EXFULL"
    // What kernels rely on.
    " Operand Tensor std tegula tl untuned ";

/// The limits, the mathematical constants, the error numbers and other families of macros.
constexpr std::string_view families =
    "^((BOOL|[SUW]?CHAR|U?SHRT|[UW]?INT[0-9A-Z_]*|U?L?LONG(_LONG)?|S?SIZE|PTRDIFF|RAND|PATH|LINE|TMP|IOV|SIG_ATOMIC"
    "|(CHARCLASS_|FILE|HOST_|LOGIN_|TTY_)?NAME|(BC|MB|XATTR)_[A-Z]+|DELAYTIMER|FOPEN|MQ_PRIO|NGROUPS|RE_DUP|RTSIG"
    "|SEM_VALUE)_(MAX|MIN|WIDTH)|U?INT([0-9]+|MAX)_C|NL_[A-Z]+MAX"
    "|M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)(l|f[0-9]*x?)?"
    "|E(BAD|CONN|KEY|LIB|NET|PROTO)[A-Z]*|ENO[A-Z]{3,}|HUGE_VAL.*|SNAN.*|EXIT_(FAILURE|SUCCESS)|[FRWX]_OK"
    "|FP_(INFINITE|NAN|NORMAL|SUBNORMAL|ZERO|[IL]LOGB.*|INT_.*|FAST_FMA.*)|F_(TEST|[TU]?LOCK)|STD(IN|OUT|ERR)_FILENO"
    "|L_(INCR|SET|XTND|ctermid|cuserid|tmpnam)|(BIG|LITTLE|PDP)_ENDIAN"
    "|W(EOF|EXITED|EXITSTATUS|NOHANG|NOWAIT|STOPSIG|TERMSIG|UNTRACED|IFEXITED|IFSIGNALED|(IF)?(CONTINUED|STOPPED))"
    "|(ADJ|MOD)_(CLK[AB]|(EST|MAX)ERROR|FREQUENCY|MICRO|NANO|(SET)?OFFSET.*|STATUS|TAI|TICK|TIMECONST)"
    "|ATOMIC_.*_(LOCK_FREE|INIT)|RENAME_(EXCHANGE|NOREPLACE|WHITEOUT)|TL_(IF|WHILE|KERNEL)"
    "|(CLOCK|CLONE|CLOSE_RANGE|CPU|FD|LC|PTHREAD|SCHED|SEEK|STA|SYS|TEGULA)_.*)$";
constexpr std::string_view prefixes[] = {"pthread_cleanup_", "tegula_body", "tegula_make",
                                         "tegula_branch",    "tegula_loop", "tegula_kernel"};

/// A name that starts with an underscore and a capital may be the compiler's, but Triton code has many such too.
constexpr std::string_view system_families =
    "^_((ANSI|ASM|BITS|BSD|CS|EXT|GCC|GLIBC?XX[0-9]*|GTHREAD|GXX|IO|LIBCPP|LFS(64)?|PC|POSIX2?|PSTL|SC|STL|SYS|T|XBS5"
    "|XOPEN)_.*|.*_(H|HPP|T|TCC|SOURCE|DEFINED|DECLARED)|IO[FLN]BF|IS(w?bit)|LP64|SIGSET_NWORDS|STRUCT_TIMESPEC"
    "|ALLOC_TRAITS|COMPARE|CONCEPTS?|ENABLE_SPECIAL_MEMBERS|INITIALIZER_LIST|NEW|NODE_HANDLE|PRINTF_NAN_LEN_MAX"
    "|RWLOCK_INTERNAL|SIZET|USES_ALLOCATOR_ARGS|TYPEINFO|VA_LIST|Alignas|Alignof|Atomic|BitInt|Bool|Complex"
    "|Decimal[0-9]+|Float[0-9]+x?|Generic|Imaginary|Noreturn|Nonnull|Nullable|Pragma|Static_assert|Thread_local)$";

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  return list.find(sformat(" {} ", word)) != std::string_view::npos;
}

bool is_keyword(std::string_view name) { return is_listed(name, keywords); }

bool is_reserved(std::string_view name) {
  static const llvm::Regex macros(families);
  while (name.ends_with('_')) name.remove_suffix(1);
  const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
  if (is_keyword(name) || is_listed(name, words) || std::ranges::any_of(prefixes, begins)) return true;
  // Matching is slow, and every family starts with a capital.
  return !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && macros.match(name);
}

bool is_the_systems(std::string_view name) {
  static const llvm::Regex macros(system_families);
  return name.starts_with("__") || (name.starts_with('_') && macros.match(llvm::StringRef(name).rtrim('_')));
}

}  // namespace tegula
