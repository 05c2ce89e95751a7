kcc_add_kernel_program(types_test SOURCES SmallFloatTest.cpp VecTest.cpp)
kcc_test_on_every_device(types_test)

# From sm_80 on, bfloat16 takes other code on every device. The oldest CPU has no half instructions.
kcc_add_kernel_program(types_sm80_test SOURCES SmallFloatTest.cpp
                       FLAGS --gpu-arch=sm_80 --cpu-arch=x86-64)
kcc_test_on_every_device(types_sm80_test)

# g++ must agree, since it may build the files that call kernels.
find_program(KCC_GXX g++)
if(KCC_GXX)
  foreach(name SmallFloatTest VecTest)
    add_custom_command(OUTPUT ${name}.gxx.o
      COMMAND "${KCC_GXX}" -std=c++20 -O1 -Wall -Wextra -Werror -Wno-attributes -DKCC_SERIAL
              "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/runtime/include" -MD -MF ${name}.gxx.d
              -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp" -o ${name}.gxx.o
      DEPENDS ${name}.cpp DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/${name}.gxx.d" VERBATIM)
  endforeach()
  add_executable(types_gxx_test SmallFloatTest.gxx.o VecTest.gxx.o)
  set_target_properties(types_gxx_test PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(types_gxx_test PRIVATE kcc_runtime GTest::gtest_main)
  add_test(NAME types_gxx_test COMMAND types_gxx_test)
else()
  add_test(NAME types_gxx_test COMMAND "${CMAKE_COMMAND}" -E echo "skipped: no g++")
  set_tests_properties(types_gxx_test PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
