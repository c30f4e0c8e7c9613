tegula_add_device_test(runtime allocation_test.cpp arguments_test.cpp arrays_test.cpp first_launch_test.cpp tuning_test.cpp)
tegula_add_device_test(driver driver_test.cpp tuner_test.cpp BACKENDS emulator)
tegula_add_test(interpreter interpreter_test.cpp)
