file(GLOB syntax_sources CONFIGURE_DEPENDS syntax*.cpp)
tegula_add_test(syntax ${syntax_sources})
tegula_add_test_program(limits limits_test.cpp)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")  # Its frames are several times as large.
  tegula_register_test(limits sh -c "ulimit -s 65536 && exec $<TARGET_FILE:limits_test>")
else()
  tegula_register_test(limits limits_test)
endif()

file(GLOB reader_sources CONFIGURE_DEPENDS reader*.cpp)
if(reader_sources)
  tegula_add_device_test(reader ${reader_sources})
  target_link_libraries(reader_test PRIVATE tegula_test_probe)
endif()
