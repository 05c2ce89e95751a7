# The runtime's tests again, on copies of the runtime that sanitizers watch. The runtime and the
# test kernels are compiled anew. The tests' own objects are reused, which halves the cost.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  return() # Those objects have a sanitizer already.
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # The linter and clangd need only the originals.

# Adds a library like <original>, from its sources and with its settings.
function(add_sanitized_copy name kind original)
  get_target_property(folder ${original} SOURCE_DIR)
  get_target_property(sources ${original} SOURCES)
  list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/$]")
  add_library(${name} ${kind} ${sources})
  foreach(property COMPILE_DEFINITIONS CXX_VISIBILITY_PRESET INCLUDE_DIRECTORIES LINK_OPTIONS
                   VISIBILITY_INLINES_HIDDEN)
    get_target_property(value ${original} ${property})
    if(value)
      set_property(TARGET ${name} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  target_link_libraries(${name} PRIVATE kcc_source_options)
endfunction()

# Any further argument names a test of runtime_host_tests to leave out.
function(add_sanitized_tests name flags options)
  add_sanitized_copy(${name}_runtime SHARED kcc_runtime)
  target_include_directories(${name}_runtime INTERFACE "${PROJECT_SOURCE_DIR}/runtime/include")
  target_compile_options(${name}_runtime PUBLIC ${flags} -O0 -g1)
  target_link_options(${name}_runtime INTERFACE ${flags})
  target_precompile_headers(${name}_runtime PRIVATE
    <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <span> <sstream>
    <unordered_map> <vector>)

  add_sanitized_copy(${name}_kernels STATIC runtime_test_kernels)
  target_link_libraries(${name}_kernels PUBLIC ${name}_runtime)
  # Lifetime.LibrariesComeAndGo looks for it beside the program.
  add_sanitized_copy(${name}_plugin MODULE runtime_test_plugin)
  target_link_libraries(${name}_plugin PRIVATE ${name}_kernels)
  set_target_properties(${name}_plugin PROPERTIES
    OUTPUT_NAME runtime_test_plugin LIBRARY_OUTPUT_DIRECTORY ${name})

  foreach(part device host)
    add_executable(${name}_${part}_tests
      $<TARGET_OBJECTS:runtime_${part}_tests> $<TARGET_OBJECTS:runtime_test_support>)
    target_link_libraries(${name}_${part}_tests PRIVATE ${name}_kernels GTest::gtest_main)
    set_target_properties(${name}_${part}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${name})
    add_dependencies(${name}_${part}_tests ${name}_plugin runtime_${part}_tests)
  endforeach()

  set(simulator KCC_DEVICE=cuda GPUSIM_DEVICES=2 "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/gpusim")
  add_test(NAME ${name}.cpu COMMAND ${name}_device_tests --gtest_filter=-Interop.*)
  add_test(NAME ${name}.simulator COMMAND ${name}_device_tests)
  add_test(NAME ${name}.host COMMAND ${name}_host_tests "--gtest_filter=-${ARGN}")
  set_tests_properties(${name}.cpu PROPERTIES ENVIRONMENT "KCC_DEVICE=cpu;KCC_THREADS=4")
  set_tests_properties(${name}.simulator PROPERTIES ENVIRONMENT "${simulator}")
  # The tests expect to see an allocation fail, and an overflow of a stack crash.
  string(TOUPPER ${name} tool)
  set_tests_properties(${name}.cpu ${name}.simulator ${name}.host PROPERTIES TIMEOUT 600
    ENVIRONMENT_MODIFICATION "${tool}_OPTIONS=set:allocator_may_return_null=1:handle_segv=0:${options}")
endfunction()

# That test wants nothing on stderr, where AddressSanitizer notes each allocation that it refuses.
add_sanitized_tests(asan "-fsanitize=address,undefined;-fno-sanitize-recover=all" detect_leaks=1
  Barrier.MemoryThatCannotBeHadIsAnError)

# A block's stack can move to another thread, which would unbalance ThreadSanitizer's record of
# calls. Without that record a report has one frame for each access, and finds the same races.
set(no_call_record "SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(no_call_record --param=tsan-instrument-func-entry-exit=0)
endif()
add_sanitized_tests(tsan -fsanitize=thread halt_on_error=1:die_after_fork=0:atexit_sleep_ms=0)
target_compile_options(tsan_runtime PUBLIC "${no_call_record}")
