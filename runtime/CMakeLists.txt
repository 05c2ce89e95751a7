add_library(kcc_runtime SHARED
  check/accesses.cpp
  check/arguments.cpp
  check/atomics.cpp
  check/checker.cpp
  check/findings.cpp
  check/history.cpp
  check/knowledge.cpp
  check/shadow.cpp
  core/activity.cpp
  core/allocations.cpp
  core/arguments.cpp
  core/buffers.cpp
  core/calls.cpp
  core/choice.cpp
  core/class_names.cpp
  core/code_cache.cpp
  core/devices.cpp
  core/diagnose.cpp
  core/gpu_rules.cpp
  core/launch.cpp
  core/log.cpp
  core/managed.cpp
  core/memory_cache.cpp
  core/pending.cpp
  core/print.cpp
  core/shape.cpp
  core/streams.cpp
  core/trace.cpp
  core/work.cpp
  cpu/block_runner.cpp
  cpu/cpu_backend.cpp
  cpu/cpu_kernel.cpp
  cpu/features.cpp
  cpu/fiber.cpp
  cpu/grid_job.cpp
  cpu/phases.cpp
  cpu/placement.cpp
  cpu/pool.cpp
  cpu/thread_team.cpp
  cpu/workers.cpp
  cuda/context.cpp
  cuda/discovery.cpp
  cuda/driver.cpp
  cuda/gpu.cpp
  cuda/gpu_kernel.cpp
  cuda/gpu_log.cpp
  cuda/gpu_module.cpp
  cuda/gpu_queue.cpp
  data/entry.cpp
  data/graph.cpp
  data/layout.cpp
  data/overlap.cpp
  data/placed.cpp
  data/placement.cpp
  data/presence.cpp
  data/residence.cpp
  data/resident.cpp
  data/staging.cpp
  data/transfers.cpp
  data/updates.cpp)
# Switching stacks does not switch shadow stacks, so the library must not claim to support them.
set_source_files_properties(cpu/fiber.cpp PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
find_package(Threads REQUIRED)
target_link_libraries(kcc_runtime PRIVATE kcc_source_options Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(kcc_runtime PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
# nodelete: worker threads run this code after the last library that uses kcc is closed.
# Bsymbolic: binding to such a library's copy of kcc::error would keep it loaded for good.
target_link_options(kcc_runtime PRIVATE
  LINKER:-z,nodelete LINKER:-Bsymbolic
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(kcc_runtime PROPERTIES
  OUTPUT_NAME kcc
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY "${KCC_LIB_DIR}"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

install(TARGETS kcc_runtime LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
