# Writes lib/pkgconfig/kcc.pc, which finds its prefix from its own place.
set(pc_include_flag [[-isystem${includedir}]])
set(pc_rpath_flag [[-Wl,-rpath,${libdir}]])
configure_file(kcc.pc.in "${KCC_LIB_DIR}/pkgconfig/kcc.pc" @ONLY)

# /usr needs no rpath, and "-isystem /usr/include" breaks libstdc++'s #include_next.
set(pc_include_flag "")
set(pc_rpath_flag "")
configure_file(kcc.pc.in system/kcc.pc @ONLY)

# Chosen when installing, since `cmake --install --prefix` may change the prefix.
install(CODE "
  set(pc_file [[${KCC_LIB_DIR}/pkgconfig/kcc.pc]])
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(pc_file [[${CMAKE_CURRENT_BINARY_DIR}/system/kcc.pc]])
  endif()
  file(INSTALL \"\${pc_file}\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/lib/pkgconfig\")")
