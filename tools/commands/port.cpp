#include "dsl/python/porting/porter.h"
#include "dsl/support/format.h"
#include "runtime/machine.h"
#include "tools/commands/kernel_words.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {

void port(const PortOptions& options) {
  // A colon in the name of a folder or of the file starts no kernel's name.
  const std::string& source = options.source;
  const std::size_t colon = source.ends_with(".py") ? source.npos : source.rfind(':');
  const bool has_name = colon != source.npos && source.find('/', colon) == source.npos;
  const std::string path = has_name ? source.substr(0, colon) : source;
  const std::string name = has_name ? source.substr(colon + 1) : "";
  if (path.empty() || (has_name && name.empty())) throw WrongCall(sformat("'{}' is not FILE.py[:KERNEL]", source));
  const Config globals = parse_globals(options.globals);
  std::optional<OutputFile> out;
  if (options.out) out.emplace(*options.out);

  const auto machine = machine_for(options.architecture);
  const python::Port ported = python::port({path, std::nullopt, globals, options.search_path, machine}, name);
  if (out) {
    out->write(ported.text);
    out->commit();
  } else {
    print(ported.text);
  }
  for (const std::string& note : ported.notes) tell(note);
}

}  // namespace tegula::tools
