// The command line. CLI11 is slow to compile, so the files of options/ are headers that only this one includes.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>

#include "runtime/store/draft.h"
#include "tools/commands/commentary.h"
#include "tools/options/check.h"
#include "tools/options/machine.h"
#include "tools/options/port.h"
#include "tools/options/replay.h"
#include "tools/options/shipped.h"
#include "tools/options/source.h"

namespace tegula::tools {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_call = 2;

/// What to say of a wrong call. `first` is the first argument, or null.
std::string advise(const CLI::App& app, const std::exception& error, const char* first) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    const std::string_view cause = error.what();
    return sformat("{}{}(see tegula {} --help)", cause, cause.find('\n') == cause.npos ? " " : "\n",
                   chosen[0]->get_name());
  }
  const std::string commands = joined(app.get_subcommands({}), [](const CLI::App* each) { return each->get_name(); });
  return first ? sformat("'{}' is not one of the commands {} (see tegula --help)", first, commands)
               : sformat("give one of the commands {} (see tegula --help)", commands);
}

int run(int argc, char** argv) {
  CLI::App app("Triton's block programming for C++.", "tegula");
  app.set_version_flag("--version", "tegula " TEGULA_VERSION);
  app.require_subcommand(1);
  add_label(app);
  add_histogram(app);
  add_rzlinear(app);
  add_attention(app);
  add_run(app);
  add_emit(app);
  add_explain(app);
  add_check(app);
  add_port(app);
  add_replay(app);
  add_cache(app);
  add_bundle(app);
  add_devices(app);

  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::RuntimeError&) {
    return failed_job;  // the command has said why
  } catch (const CLI::ParseError& error) {
    tell(advise(app, error, argv[1]));
  } catch (const WrongCall& error) {
    tell(advise(app, error, argv[1]));
  }
  return wrong_call;
}

/// It needs no memory.
void tell_of_no_memory() { std::fputs("tegula: out of memory\n", stderr); }

/// Memory can run out where nothing may be thrown: the JSON library's destructors allocate, and so does `throw`.
void exit_if_out_of_memory() {
  static const std::terminate_handler usual = std::set_terminate([] {
    if (errno != ENOMEM) usual();
    tell_of_no_memory();
    std::_Exit(failed_job);
  });
}

}  // namespace
}  // namespace tegula::tools

int main(int argc, char** argv) {
  using namespace tegula::tools;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past `ulimit -f` fails, and its draft is removed
  tegula::store::Draft::remove_all_on_signals();
  exit_if_out_of_memory();
  try {
    comment_on_events();
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    tell_of_no_memory();
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return failed_job;
}
