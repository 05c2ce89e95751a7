add_test(NAME differential
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/differential.py" 0 16 --kcc "$<TARGET_FILE:kcc>"
          --cxx "${CMAKE_CXX_COMPILER}" --driver "${PROJECT_BINARY_DIR}/tests/gpusim")
set_tests_properties(differential PROPERTIES LABELS "cpu;simulator" TIMEOUT 900)
