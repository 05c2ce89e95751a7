#!/usr/bin/env bash
# pack-gpu-kit.sh BUILD: fills BUILD/gpu-kit with every test program that can run on a GPU, the GPU
# benchmark, and all that they load. BUILD/gpu-kit.tar.xz holds the same.
set -euo pipefail

build=$1
kit=$build/gpu-kit
root=$(dirname "${BASH_SOURCE[0]}")/..
benchmark=$build/tests/nvptx/kcc_gpu_bench
differential_seeds=32
mapfile -t programs <"$build/tests/gpu-kit-programs.txt"

rm -rf "$kit"
mkdir -p "$kit/lib" "$kit/glibc" "$kit/cublas"
install -s -D -t "$kit/bin" "${programs[@]}"
install -D -m 644 -t "$kit/sources" "$root"/tests/check/*Test.cpp
install "$root/scripts/run_gpu_kit.py" "$kit/run"

python3 -B "$root/tests/differential/differential.py" 0 "$differential_seeds" \
  --kcc "$build/bin/kcc" --cpu-arch=x86-64,x86-64-v4 --only='uniform.*auto|native.*always' \
  --pack "$kit/differential"

# The twins go as source, and the cuBLAS example as an object, for the toolkit beside the GPU.
install -D -t "$kit/bench/gpu" "$root"/bench/gpu/{race.sh,twins.cu,*_twins.cuh}
install -D -t "$kit/bench/kernels" "$root"/bench/kernels/*.hpp
install -s -t "$kit/bench" "$benchmark"
toolkit_headers=${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/include
if [[ -f $toolkit_headers/cublas_v2.h ]]; then
  "$build/bin/kcc" -O2 -fPIE --cpu-arch=x86-64 -isystem "$toolkit_headers" \
    -c "$root/examples/cublas/dense_layer.cpp" -o "$kit/cublas/dense_layer.o"
else
  echo "dev: cublas_v2.h is not in $toolkit_headers, so the kit lacks the cuBLAS example." >&2
fi

# The Python extension must suit the interpreter there, so it goes as source.
install -D -m 644 -t "$kit/python" "$root"/tests/python/{conftest,test_frameworks}.py
cp -r "$root"/python/{kcc,native} "$kit/python"
install -D -m 644 -t "$kit/python/native/kcc" "$root/runtime/include/kcc/table.h"
/usr/bin/python3 -m venv "$build/kit-pip"
"$build/kit-pip/bin/pip" install --quiet --no-compile --target "$kit/python" nanobind pytest
"$build/bin/kcc" -O2 -shared -fPIC -Wno-serial-loop "$root/tests/python/kernels.cpp" \
  -o "$kit/python/kernels.so"

# The C library is a spare, for systems whose own is too old. Its last three parts here are
# for the NVIDIA driver.
glibc_folder=$(dirname "$(ldd "$build/lib/libkcc.so" | awk '$1 == "libc.so.6" { print $3 }')")
cp -L -t "$kit/glibc" \
  "$glibc_folder"/{libmvec.so.1,libm.so.6,libc.so.6,ld-linux-x86-64.so.2} \
  "$glibc_folder"/{libdl.so.2,libpthread.so.0,librt.so.1}

for program in "${programs[@]}" "$benchmark"; do
  ldd "$program"
done | awk '$2 == "=>" { print $1, $3 }' | sort -u | while read -r name path; do
  [[ -e $kit/glibc/$name ]] || cp -L "$path" "$kit/lib/$name"
done

XZ_OPT='-1 -T0' tar -C "$build" -cJf "$kit.tar.xz" gpu-kit
echo "Unpack $kit.tar.xz ($(du -m "$kit.tar.xz" | cut -f1) MB) on a machine with an NVIDIA driver," \
  "and start its ./run there."
