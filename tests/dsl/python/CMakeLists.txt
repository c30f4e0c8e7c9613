file(GLOB syntax_sources CONFIGURE_DEPENDS syntax*.cpp)
tegula_add_test(syntax ${syntax_sources})
tegula_add_test(limits limits_test.cpp)

file(GLOB reader_sources CONFIGURE_DEPENDS reader*.cpp)
if(reader_sources)
  tegula_add_device_test(reader ${reader_sources})
  target_link_libraries(reader_test PRIVATE tegula_test_probe)
endif()
