# What each release promised, in a folder named for it. Later releases must pass it unchanged: see docs/compatibility.md.

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)  # files that never change cannot follow clang-tidy's later rules
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-O0)

set(on_cpu TEGULA_DEVICE=cpu TEGULA_CPU_THREADS=2 TEGULA_CACHE_MB=0)
set(emulator $<TARGET_FILE:tegula_emulator>)

file(GLOB releases RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS [0-9]*)
foreach(release IN LISTS releases)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})
  set(prefix compatibility.${release})
  add_library(${prefix} STATIC ${release}/check.cpp ${release}/probe.cpp)
  target_include_directories(${prefix} PUBLIC ${folder})
  target_compile_definitions(${prefix} PUBLIC RELEASE_FOLDER="${folder}")
  target_link_libraries(${prefix} PUBLIC tegula::tegula)

  file(GLOB_RECURSE programs RELATIVE ${folder}/headers CONFIGURE_DEPENDS ${folder}/headers/*)
  foreach(program IN LISTS programs)
    string(REGEX REPLACE "\\.c(pp)?$" "" name ${prefix}.${program})
    string(REPLACE "/" "." name ${name})
    add_executable(${name} ${folder}/headers/${program})
    target_link_libraries(${name} PRIVATE ${prefix})
    tegula_register_test(${name} ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${on_cpu}")
    list(APPEND built $<TARGET_FILE:${name}>)
  endforeach()

  set(name ${prefix}.serving)
  add_executable(${name} ${release}/stored/serving.cpp)
  target_link_libraries(${name} PRIVATE ${prefix})
  tegula_register_test(${name}.emulator ${name} --backend=emulator)
  tegula_register_test(${name}.gpu ${name} --backend=gpu)
  set_tests_properties(${name}.emulator PROPERTIES LABELS emulator
    ENVIRONMENT "TEGULA_CUDA_DRIVER=${emulator};TEGULA_EMULATOR_GPUS=90:NVIDIA H100 80GB HBM3;TEGULA_CACHE_MB=0")
  set_tests_properties(${name}.gpu PROPERTIES LABELS gpu ENVIRONMENT TEGULA_CACHE_MB=0)

  tegula_register_test(${prefix}.command_line bash ${folder}/command_line.sh $<TARGET_FILE:tegula_program> ${emulator})
  set_tests_properties(${prefix}.command_line PROPERTIES ENVIRONMENT "${on_cpu}")
endforeach()

tegula_register_test(compatibility.coverage bash ${CMAKE_CURRENT_SOURCE_DIR}/coverage.sh
  ${CMAKE_NM} $<TARGET_FILE:tegula_shared> $<TARGET_FILE:tegula_program> ${built})
