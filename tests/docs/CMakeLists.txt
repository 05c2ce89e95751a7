add_test(NAME docs
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/examples.py" --kcc "$<TARGET_FILE:kcc>"
          --simulator "${PROJECT_BINARY_DIR}/tests/gpusim")
set_tests_properties(docs PROPERTIES LABELS "cpu;simulator" TIMEOUT 600)

# The example that the tutorial ends with checks its own result against theory.
set(plasma "$<TARGET_FILE:kcc>" run --cpu-arch=native "${PROJECT_SOURCE_DIR}/examples/plasma.cpp")
add_test(NAME example_plasma.cpu COMMAND ${plasma})
add_test(NAME example_plasma.simulator COMMAND ${plasma})
set_tests_properties(example_plasma.cpu PROPERTIES LABELS cpu ENVIRONMENT KCC_DEVICE=cpu)
set_tests_properties(example_plasma.simulator PROPERTIES LABELS simulator
  ENVIRONMENT "KCC_DEVICE=cuda;LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/gpusim")
