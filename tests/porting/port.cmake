# Ports each of `sources` with `program`, and writes `output`, which defines what ported.h declares.
set(text "#include \"tests/porting/ported.h\"\n\n#include <algorithm>\n#include <numeric>\n")
set(count 0)
foreach(source IN LISTS sources)
  math(EXPR count "${count} + 1")
  execute_process(COMMAND ${program} port ${source} --arch sm_90 OUTPUT_VARIABLE port ERROR_VARIABLE notes RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${source}: ${failed}\n${notes}")
  endif()
  string(APPEND text "\nnamespace port${count} {\n${port}}\n")
  string(REGEX MATCH "[^/]*\\.py" file ${source})
  string(REGEX MATCHALL "\nTL_KERNEL\\([^,)]*" kernels "${port}")
  foreach(kernel IN LISTS kernels)
    string(REPLACE "\nTL_KERNEL(" "" kernel ${kernel})
    string(APPEND entries "      {\"${file}:${kernel}\", port${count}::${kernel}},\n")
  endforeach()
endforeach()
string(APPEND text "
const std::map<std::string, tegula::Kernel>& tegula::test::ported_kernels() {
  static const std::map<std::string, Kernel> kernels = {
${entries}  };
  return kernels;
}
")
file(WRITE ${output} "${text}")
