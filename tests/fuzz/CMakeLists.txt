add_custom_target(fuzzers)
add_library(tegula_fuzzing OBJECT fuzzing.cpp)
target_link_libraries(tegula_fuzzing PUBLIC tegula_formats)
if(TEGULA_BUILD_FUZZERS)
  target_link_options(tegula_fuzzing INTERFACE -fsanitize=fuzzer)
else()
  target_sources(tegula_fuzzing PRIVATE replay.cpp)
  target_compile_options(tegula_fuzzing PUBLIC -O0 $<$<NOT:$<CONFIG:Debug>>:-g0>)
endif()

# tegula_add_fuzzer(name [paths...]): builds name_fuzzer.cpp, which defines LLVMFuzzerTestOneInput.
# It starts from the files and folders listed, from inputs/name, where past findings go, and from what it makes (fuzzing.h).
# Without libFuzzer it runs once on each of those, as the test fuzz.name.
function(tegula_add_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE tegula_fuzzing)
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(fuzzers ${name}_fuzzer)
  file(GLOB findings CONFIGURE_DEPENDS inputs/${name})
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/bin/${name}_fuzzer.inputs CONTENT "$<JOIN:${ARGN};${findings},\n>")
  if(NOT TEGULA_BUILD_FUZZERS)
    add_test(NAME fuzz.${name} COMMAND ${name}_fuzzer)
  endif()
endfunction()

add_library(tegula_json_inputs OBJECT json_inputs.cpp)
target_link_libraries(tegula_json_inputs PRIVATE tegula_fuzzing)

tegula_add_fuzzer(npy)
foreach(name safetensors bundle cache recording)
  tegula_add_fuzzer(${name})
  target_link_libraries(${name}_fuzzer PRIVATE tegula_json_inputs)
endforeach()
target_link_libraries(recording_fuzzer PRIVATE tegula_replay)
target_compile_definitions(recording_fuzzer PRIVATE TEGULA_RECORDINGS="${PROJECT_SOURCE_DIR}/tests/recordings/format-1")

file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS ../cases/*.py ../porting/*.py ${PROJECT_SOURCE_DIR}/examples/*.py)
list(FILTER python_sources EXCLUDE REGEX "record[^/]*$")
tegula_add_fuzzer(python ${python_sources})
