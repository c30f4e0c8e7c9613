# Tegula as its users get it. Each script works in a temporary folder, and uses this build's compilers.
function(tegula_add_package_test name)
  tegula_register_test(package.${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
  set(environment
    CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR}
    CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    cmake=${CMAKE_COMMAND} cpack=${CMAKE_CPACK_COMMAND} build=${PROJECT_BINARY_DIR} version=${PROJECT_VERSION}
    emulator=$<TARGET_FILE:tegula_emulator> llvm=${llvm_libraries}/..)
  set_tests_properties(package.${name} PROPERTIES LABELS package ENVIRONMENT "${environment}" ${ARGN})
endfunction()

# A library that is built with a sanitizer serves only programs that are too.
if(TEGULA_INSTALL AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(name IN ITEMS installed tarball deb)
    tegula_add_package_test(${name} RESOURCE_LOCK install_manifest)
  endforeach()
  # It builds the library again, so it starts first.
  tegula_add_package_test(fetched TIMEOUT 3600 COST 1000)
endif()
