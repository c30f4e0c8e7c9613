tegula_add_device_test(random
  arithmetic.cpp blocks.cpp control.cpp dots.cpp indices.cpp kernels_test.cpp memory.cpp program.cpp shrink.cpp
  trial.cpp writer.cpp)
target_link_libraries(random_test PRIVATE tegula_formats)

# TEGULA_DOT makes one GPU take the paths of older ones.
foreach(backend IN ITEMS emulator gpu)
  tegula_register_device_test(random.mma random_test ${backend})
  set_property(TEST random.mma.${backend} APPEND PROPERTY ENVIRONMENT
    TEGULA_DOT=mma TEGULA_RANDOM_FIRST=1000 TEGULA_RANDOM_KERNELS=40)
endforeach()
