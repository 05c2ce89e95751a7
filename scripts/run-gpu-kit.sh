#!/usr/bin/env bash
# The ./run of the GPU kit: runs kcc's end-to-end tests on this machine's GPU, and then times the
# benchmark kernels against their CUDA twins.
#
#   ./run [--no-sanitizer] [GOOGLETEST FLAGS]
#   ./run --bench
#
# Where compute-sanitizer is installed, each program then runs under it, as one more test.
set -uo pipefail

kit=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
export KCC_DEVICE=cuda
export LD_LIBRARY_PATH=$kit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
seconds_per_program=600

sanitizer=$(PATH=$PATH:/usr/local/cuda/bin command -v compute-sanitizer)
if [[ ${1:-} == --no-sanitizer ]]; then
  sanitizer=
  shift
fi

log=$(mktemp) || exit
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0

# Sets command to what starts the program, with the kit's C library if the system's is too old.
choose_command() {
  command=("$1")
  if [[ $(ldd "$1" 2>&1) == *"not found"* ]]; then
    command=("$kit/glibc/ld-linux-x86-64.so.2" --library-path "$kit/glibc:$LD_LIBRARY_PATH" "$1")
  fi
}

run_logged() {
  timeout --foreground "$seconds_per_program" "$@" --gtest_color=no --gtest_print_time=1 >"$log" 2>&1
}

# A test's own line ends in its time; the summary's repeat of it does not.
count_tests() {
  grep -acE "\[ +$1 +\] .* \([0-9]+ ms\)$" "$log"
}

run_tests() {
  run_logged "${command[@]}" "$@"
  local status=$? good bad
  good=$(count_tests OK)
  bad=$(count_tests FAILED)
  # A crash, a timeout or an early exit fails the test that was running.
  if ((bad == 0)) && { ((status != 0)) || ! grep -aq '^\[  PASSED  \]' "$log"; }; then
    bad=1
  fi
  ((bad == 0)) || cat "$log"
  echo "$name: $good passed, $bad failed (exit status $status)"
  ((passed += good, failed += bad, skipped += $(count_tests SKIPPED)))
  ((bad == 0 && good > 0))
}

run_sanitized() {
  # The runtime expects some driver calls to fail, such as an allocation that is too large.
  if run_logged "$sanitizer" --error-exitcode 1 --report-api-errors no \
    --require-cuda-init no "${command[@]}" "$@"; then
    echo "$name under compute-sanitizer: clean"
    ((++passed))
  else
    cat "$log"
    echo "$name under compute-sanitizer: FAILED"
    ((++failed))
  fi
}

# A wrong result fails; a missed target is only shown. The twins need nvcc.
run_benchmark() {
  choose_command "$kit/bench/kcc_gpu_bench"
  "$kit/bench/gpu/race.sh" "${command[@]}"
  case $? in
    0) ((++passed)) ;;
    77) ((++skipped)) ;;
    *) ((++failed)) ;;
  esac
}

programs=("$kit"/bin/*)
[[ ${1:-} != --bench ]] || programs=()

if ! nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv,noheader 2>/dev/null; then
  echo "nvidia-smi shows no GPU, so the driver in use may be a simulated one."
  sanitizer=
fi
[[ -n $sanitizer ]] || echo "Not running compute-sanitizer."

for program in "${programs[@]}"; do
  name=${program##*/}
  choose_command "$program"
  if run_tests "$@" && [[ -n $sanitizer ]]; then
    run_sanitized "$@"
  fi
done
if (($# == 0 || ${#programs[@]} == 0)); then
  run_benchmark
fi

((skipped == 0)) || echo "$skipped skipped"
echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
