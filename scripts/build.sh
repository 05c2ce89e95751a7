# shellcheck shell=bash disable=SC2154 # ./dev sources this file, and sets root, build and jobs.
# Configures and builds, with one ccache that serves every checkout of kcc.

# configure [CMAKE ARGS]: a build folder that exists keeps its settings, but for those given.
configure() {
  local setting settings=("$@") stale=false
  if [[ ! -f $build/build.ninja ]]; then
    stale=true
    settings=(
      -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=clang-22
      -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
      -DKCC_WARNINGS_AS_ERRORS=ON "$@"
    )
  fi
  for setting in "$@"; do
    setting=${setting#-D}
    grep -qsx "${setting/=/:.*=}" "$build/CMakeCache.txt" || stale=true
  done
  if $stale; then
    cmake -S "$root" -B "$build" "${settings[@]}"
  fi
}

run_ninja() {
  CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 \
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime \
    ninja -C "$build" -j "$jobs" "$@"
}

# A precompiled header holds its checkout's path, so each checkout must build its own. What is
# compiled with it can be shared, once ccache stops hashing that path and the precompiled bytes.
# Nothing is lost, since ccache also hashes every header that went into them.
build_targets() {
  local header precompiled=() suffix=pch
  grep -qF cmake_pch.hxx.pch "$build/build.ninja" || suffix=gch # GCC's
  for header in "$build"/CMakeFiles/*.dir/cmake_pch.hxx; do
    precompiled+=("${header#"$build"/}.$suffix")
    echo constant >"$header.$suffix.sum"
  done
  run_ninja "${precompiled[@]}"
  # Ignoring the word -Xclang lets ccache see the path after it alone; other flags still count.
  CCACHE_PCH_EXTSUM=1 CCACHE_IGNOREOPTIONS="-Xclang $build/CMakeFiles/*" run_ninja "$@"
}
