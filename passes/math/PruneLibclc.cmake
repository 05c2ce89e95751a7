# Writes to ${output} the functions of ${libclc} that ${table} may use, under the names
# __libclc_exp, __libclc_expf and so on. ${tools} is the folder of LLVM's programs.
file(READ "${table}" rows)
string(REGEX MATCHALL "name = \"[a-z0-9]+\"" names "${rows}")
list(TRANSFORM names REPLACE "name = \"(.*)\"" "\\1")
foreach(name IN LISTS names)
  string(LENGTH "${name}" length)
  list(APPEND symbols "_Z${length}${name}[fd]" "_Z${length}${name}[fd][fd]")
endforeach()
list(JOIN symbols "," symbols)

execute_process(COMMAND "${tools}/opt" -S -passes=internalize,globaldce,strip
  "-internalize-public-api-list=${symbols}" "${libclc}"
  OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)

# A user's own float exp(float) has the same mangled name as OpenCL's.
list(JOIN names "|" names)
string(REGEX REPLACE "@_Z[0-9]+(${names})ff?\\(" "@__libclc_\\1f(" code "${code}")
string(REGEX REPLACE "@_Z[0-9]+(${names})dd?\\(" "@__libclc_\\1(" code "${code}")
# The tables leave constant memory, which is small, and slow where threads read different entries.
string(REPLACE " addrspace(4)" "" code "${code}")

file(WRITE "${output}.ll" "${code}")
execute_process(COMMAND "${tools}/llvm-as" "${output}.ll" -o "${output}" COMMAND_ERROR_IS_FATAL ANY)
