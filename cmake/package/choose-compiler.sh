#!/usr/bin/env bash
# The compiler launcher of kcc_target_sources: kcc replaces the compiler for the files it marked.
# Usage: choose-compiler.sh KCC LAUNCHER_WORDS COMPILER_WORDS [LAUNCHER]... COMPILER... FLAG...
set -eu

kcc=$1 launcher_words=$2 compiler_words=$3
shift 3
flags=() is_marked=false

add_flags() {
  local flag
  for flag; do
    case $flag in
      -DKCC_DETAIL_OPTION_*=) ;; # A generator expression that gave nothing.
      -DKCC_DETAIL_OPTION_*) flags+=("${flag#*=}") is_marked=true ;;
      --warn-no-unknown-attributes) ;;
      --coverage | -fprofile-arcs | -ftest-coverage) ;; # Each compiler has its own gcov runtime.
      @*)
        if grep -qs KCC_DETAIL_OPTION_ "${flag#@}"; then
          eval "add_flags $(<"${flag#@}")" # CMake wrote it, quoted as for the shell.
        else
          flags+=("$flag")
        fi
        ;;
      *) flags+=("$flag") ;;
    esac
  done
}

add_flags "${@:launcher_words+compiler_words+1}"
$is_marked || exec "$@"
exec "${@:1:launcher_words}" "$kcc" "${flags[@]}"
