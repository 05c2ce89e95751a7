# Only a variant with lanes has the copy of a kernel with fewer watches.
set(flags --check --cpu-arch=x86-64,x86-64-v3)

kcc_add_kernel_program(check_bounds_test SOURCES BoundsTest.cpp FLAGS ${flags}
  LIBRARIES check_unchecked_part)
kcc_test_on_every_device(check_bounds_test)

# A library from an object without --check, with the same inline functions in it.
set(unchecked "${CMAKE_CURRENT_BINARY_DIR}/Unchecked.o")
add_custom_command(OUTPUT "${unchecked}"
  COMMAND kcc -O1 --cpu-arch=x86-64 "-I${PROJECT_SOURCE_DIR}" -MD -MF "${unchecked}.d"
          -c "${CMAKE_CURRENT_SOURCE_DIR}/Unchecked.cpp" -o "${unchecked}"
  DEPENDS Unchecked.cpp kcc kcc_plugin DEPFILE "${unchecked}.d" VERBATIM)
add_library(check_unchecked_part STATIC "${unchecked}")
set_target_properties(check_unchecked_part PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(check_unchecked_part PUBLIC kcc_runtime)

kcc_add_kernel_program(check_races_test
  SOURCES IterationsTest.cpp OrderingTest.cpp PatternsTest.cpp ThreadsTest.cpp FLAGS ${flags})
foreach(workers 1 3)
  add_test(NAME check_races_test.workers_${workers} COMMAND check_races_test)
  set_tests_properties(check_races_test.workers_${workers} PROPERTIES
    LABELS cpu TIMEOUT 600 ENVIRONMENT "KCC_DEVICE=cpu;KCC_THREADS=${workers}")
endforeach()
add_test(NAME check_races_test.all_watches COMMAND check_races_test)
set_tests_properties(check_races_test.all_watches PROPERTIES
  LABELS cpu TIMEOUT 600 ENVIRONMENT "KCC_DEVICE=cpu;KCC_CPU_ARCH=x86-64")

# Correct programs raise no alarm.
foreach(name heat histogram matmul nbody scan)
  kcc_add_kernel_program(check_example_${name} SOURCES "${PROJECT_SOURCE_DIR}/examples/${name}.cpp"
    FLAGS ${flags} -Dmain=runExample LIBRARIES example_driver)
  add_test(NAME check_example_${name}.cpu COMMAND check_example_${name})
  set_tests_properties(check_example_${name}.cpu PROPERTIES
    LABELS cpu TIMEOUT 600 ENVIRONMENT KCC_DEVICE=cpu)
endforeach()
