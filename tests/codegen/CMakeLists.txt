tegula_add_test(codegen contiguity_test.cpp dots_test.cpp emitter_test.cpp identity_test.cpp layout_test.cpp
  layout_laws_test.cpp passes_test.cpp scratch_test.cpp soundness_test.cpp verifier_test.cpp)

