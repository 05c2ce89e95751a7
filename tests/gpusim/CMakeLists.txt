# A library named libcuda.so.1 in the given folder. Like NVIDIA's, it is optimised and has no
# sanitizer whatever the build type, and stays loaded after dlclose.
function(kcc_add_simulated_driver target directory)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${directory}"
    LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_libraries(${target} PRIVATE kcc_source_options)
  target_compile_options(${target} PRIVATE
    -O2 -fno-sanitize=all -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:-z,nodelete LINKER:-z,defs
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endfunction()

kcc_add_simulated_driver(gpusim "${CMAKE_CURRENT_BINARY_DIR}"
  memory.cpp program.cpp settings.cpp
  driver/allocations.cpp driver/contexts.cpp driver/copies.cpp driver/devices.cpp
  driver/launches.cpp driver/modules.cpp driver/queries.cpp driver/queue.cpp driver/state.cpp
  driver/streams.cpp
  isa/atomics.cpp isa/bits.cpp isa/collectives.cpp isa/compare.cpp isa/control.cpp isa/convert.cpp
  isa/decoder.cpp isa/floating.cpp isa/formats.cpp isa/integer.cpp isa/moves.cpp
  isa/special_registers.cpp isa/system_calls.cpp
  machine/access.cpp machine/block.cpp machine/calls.cpp machine/grid.cpp machine/meter.cpp
  machine/waiting.cpp machine/warp.cpp
  ptx/assembly.cpp ptx/functions.cpp ptx/lexer.cpp ptx/link.cpp ptx/order.cpp ptx/parser.cpp
  ptx/syntax.cpp ptx/variables.cpp)
target_precompile_headers(gpusim PRIVATE
  <algorithm> <chrono> <cmath> <deque> <functional> <map> <memory> <mutex> <optional> <span>
  <string> <thread> <unordered_map> <vector>)

kcc_add_simulated_driver(gpusim_old "${CMAKE_CURRENT_BINARY_DIR}/old" driver/old_driver.cpp)
add_dependencies(gpusim gpusim_old)

add_subdirectory(tests)
