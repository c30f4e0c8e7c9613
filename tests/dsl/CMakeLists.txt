tegula_add_device_test(dsl
  block.cpp probe.cpp
  accuracy_test.cpp agreement_test.cpp atomics_test.cpp branches_test.cpp casts_test.cpp corners_test.cpp floats_test.cpp integers_test.cpp loops_test.cpp
  memory_test.cpp misuse_test.cpp ordering_test.cpp programs_test.cpp promotion_test.cpp reductions_test.cpp
  scans_test.cpp shapes_test.cpp soundness_test.cpp type_errors_test.cpp variables_test.cpp)
