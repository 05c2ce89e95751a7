# A user's project: one kernel file goes into a program and each kind of library.
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(kcc 0.1 REQUIRED)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)
target_compile_definitions(settings INTERFACE [[$<$<COMPILE_LANGUAGE:CXX>:TEXT="a 'b'">]])
target_compile_options(settings INTERFACE -Wall -Wlogical-op -Werror)

add_library(archive STATIC)
add_library(shared SHARED)
add_library(loaded MODULE)
add_executable(app main.cpp)
set_target_properties(archive PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_STANDARD 23)
set_target_properties(app PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON BUILD_RPATH $ORIGIN)
target_link_libraries(app PRIVATE archive shared)

foreach(target app archive shared loaded)
  target_compile_definitions(${target} PRIVATE PROBE=probe_${target})
  target_link_libraries(${target} PRIVATE settings)
  kcc_target_sources(${target} probe.cpp OPTIONS --cpu-arch=x86-64
    $<$<STREQUAL:${target},shared>:--gpu-arch=sm_80,sm_86>)
endforeach()
