#!/usr/bin/env bash
# race.sh [--ptx] COMMAND...: compiles twins.cu with this machine's nvcc, and gives it to COMMAND,
# which starts kcc_gpu_bench. Exits with 77 if there is no nvcc or no GPU.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
if ! nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc); then
  echo "Skipped: the twins need nvcc."
  exit 77
fi

# A driver refuses the PTX of a newer toolkit, and the simulator takes nothing else.
form=(-ptx -arch=compute_75)
if [[ $1 == --ptx ]]; then
  shift
elif nvidia-smi >/dev/null 2>&1; then
  form=(-cubin -arch=native)
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
env -u LD_LIBRARY_PATH "$nvcc" -O3 -std=c++20 --expt-relaxed-constexpr "${form[@]}" \
  "$here/twins.cu" -o "$folder/twins"
"$@" "$folder/twins"
