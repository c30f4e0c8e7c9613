add_library(tegula_test_probe STATIC block.cpp probe.cpp)
target_link_libraries(tegula_test_probe PUBLIC tegula_test_support)

tegula_add_device_test(dsl
  accuracy_test.cpp atomics_test.cpp branches_test.cpp casts_test.cpp corners_test.cpp
  floats_test.cpp fp8_test.cpp integers_test.cpp loops_test.cpp memory_test.cpp misuse_test.cpp ordering_test.cpp
  programs_test.cpp promotion_test.cpp reductions_test.cpp scans_test.cpp shapes_test.cpp soundness_test.cpp
  type_errors_test.cpp variables_test.cpp divergence_test.cpp scratch_test.cpp votes_test.cpp)
target_link_libraries(dsl_test PRIVATE tegula_test_probe)

tegula_add_device_test(dot
  matrices.cpp boxes_test.cpp copiers_test.cpp dot_chains_test.cpp dot_control_test.cpp
  dot_rearranging_test.cpp dot_test.cpp matmul_test.cpp pipelining_test.cpp)
target_link_libraries(dot_test PRIVATE tegula_test_probe)

# TEGULA_DOT makes one GPU take the paths of older ones.
foreach(backend IN ITEMS emulator gpu)
  tegula_register_device_test(dot.mma dot_test ${backend})
  tegula_register_device_test(dot.fma dot_test ${backend} --gtest_filter=DotBasics.*:*LeadingDimensions*:*OwnStages*)
  set_property(TEST dot.mma.${backend} APPEND PROPERTY ENVIRONMENT TEGULA_DOT=mma)
  set_property(TEST dot.fma.${backend} APPEND PROPERTY ENVIRONMENT TEGULA_DOT=fma)
endforeach()

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
if(library_sources)
  tegula_add_device_test(library ${library_sources})
  target_link_libraries(library_test PRIVATE tegula_test_probe)
endif()

add_subdirectory(python)
