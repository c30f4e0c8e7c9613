# What `cmake --install` gives. Every path in it is relative, so the prefix can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tegula)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tegula)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/tegula)

install(TARGETS tegula_shared EXPORT tegula INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tegula TYPE INCLUDE)
install(FILES LICENSE README.md DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
if(TARGET tegula_program)
  install(TARGETS tegula_program)
  install(PROGRAMS tools/record.py TYPE BIN RENAME tegula-record)
endif()

# The library has no dependency for its users to find, so its target is the whole package.
install(EXPORT tegula NAMESPACE tegula:: FILE tegulaConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tegulaConfigVersion.cmake VERSION ${PROJECT_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tegulaConfigVersion.cmake DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE pc_libdir)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE pc_includedir)
configure_file(${CMAKE_CURRENT_LIST_DIR}/tegula.pc.in tegula.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tegula.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
