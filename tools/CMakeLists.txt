find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PNG 1.6 REQUIRED)

# Static libraries where the system has them, so that the program can be copied to another machine.
find_library(TEGULA_STATIC_PNG libpng16.a)
find_library(TEGULA_STATIC_ZLIB libz.a)
if(TEGULA_STATIC_PNG AND TEGULA_STATIC_ZLIB)
  set(png_libraries ${TEGULA_STATIC_PNG} ${TEGULA_STATIC_ZLIB})
else()
  set(png_libraries PNG::PNG)
endif()

add_library(tegula_formats STATIC
  formats/host_tensor.cpp
  formats/input_file.cpp
  formats/memory.cpp
  formats/npy.cpp
  formats/output_file.cpp
  formats/png.cpp
  formats/recording.cpp
  formats/safetensors.cpp)
target_include_directories(tegula_formats SYSTEM PRIVATE ${PNG_INCLUDE_DIRS})
target_link_libraries(tegula_formats
  PUBLIC tegula_layers tegula_internals
  PRIVATE ${png_libraries} nlohmann_json::nlohmann_json)

# What needs no process and no device.
add_library(tegula_replay STATIC replay/comparison.cpp replay/recorded_call.cpp)
target_link_libraries(tegula_replay PUBLIC tegula_formats)

add_executable(tegula_program
  commands/attention.cpp
  commands/check.cpp
  commands/commentary.cpp
  commands/console.cpp
  commands/devices.cpp
  commands/emit.cpp
  commands/histogram.cpp
  commands/job.cpp
  commands/kernel_call.cpp
  commands/kernel_words.cpp
  commands/label.cpp
  commands/layer_files.cpp
  commands/pixels.cpp
  commands/port.cpp
  commands/replay.cpp
  commands/run.cpp
  commands/rzlinear.cpp
  commands/settings.cpp
  commands/sources.cpp
  commands/stored.cpp
  main.cpp
  replay/replay.cpp
  replay/workers.cpp)
target_compile_definitions(tegula_program PRIVATE TEGULA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tegula_program PRIVATE tegula_replay CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(tegula_program PROPERTIES OUTPUT_NAME tegula RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
