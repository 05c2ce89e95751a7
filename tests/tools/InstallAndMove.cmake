# Installs ${build} and moves the result to ${prefix}, so that no path recorded in it can work.
file(REMOVE_RECURSE "${prefix}" "${prefix}-first")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${build}" --prefix "${prefix}-first"
  COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${prefix}-first" "${prefix}")
