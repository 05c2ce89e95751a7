#!/usr/bin/env bash
# pack-gpu-kit.sh BUILD: fills BUILD/gpu-kit with the end-to-end tests, the GPU benchmark, and all
# that they load.
set -euo pipefail

build=$1
kit=$build/gpu-kit
limit_mb=50
root=$(dirname "${BASH_SOURCE[0]}")/..
benchmark=$build/tests/nvptx/kcc_gpu_bench

rm -rf "$kit"
mkdir -p "$kit/bin" "$kit/lib" "$kit/glibc"
find "$build/tests/e2e/bin" -maxdepth 1 -type f -executable -exec cp -t "$kit/bin" {} +
strip "$kit"/bin/*
install "$root/scripts/run-gpu-kit.sh" "$kit/run"

# The twins go as source, for the nvcc of the machine that has the GPU.
install -D -t "$kit/bench/gpu" "$root"/bench/gpu/{race.sh,twins.cu}
install -D -t "$kit/bench/kernels" "$root"/bench/kernels/*.hpp
install -s -t "$kit/bench" "$benchmark"

# The C library is a spare, for systems whose own is too old. Its last three parts here are
# for the NVIDIA driver.
glibc_folder=$(dirname "$(ldd "$build/lib/libkcc.so" | awk '$1 == "libc.so.6" { print $3 }')")
cp -L -t "$kit/glibc" \
  "$glibc_folder"/{libmvec.so.1,libm.so.6,libc.so.6,ld-linux-x86-64.so.2} \
  "$glibc_folder"/{libdl.so.2,libpthread.so.0,librt.so.1}

for program in "$build"/tests/e2e/bin/* "$benchmark"; do
  ldd "$program"
done | awk '$2 == "=>" { print $1, $3 }' | sort -u | while read -r name path; do
  [[ -e $kit/glibc/$name ]] || cp -L "$path" "$kit/lib/$name"
done

size_mb=$(du -sm "$kit" | cut -f1)
if ((size_mb >= limit_mb)); then
  echo "dev: the kit takes $size_mb MB, and must stay under $limit_mb" >&2
  exit 1
fi
echo "Copy $kit ($size_mb MB) to a machine with an NVIDIA driver, and start its ./run there."
