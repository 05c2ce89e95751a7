#!/bin/sh
# How the files beside this one were made, by the kcc of commit 4ba5910 installed in PREFIX:
#   record.sh PREFIX
# They stand for users' objects, so never record them again with a newer kcc.
set -eu
cd "$(dirname "$0")"
export KCC_CUDA_PATH=none
# Without optimisation the headers' inline functions are in the object, for the linker to share.
"$1/bin/kcc" -O0 -fPIC --cpu-arch=x86-64 -DENTRY=object_language -c language.cpp
"$1/bin/kcc" -O2 -fPIC --math=uniform -DENTRY=object_uniform -c uniform.cpp
nm -D --defined-only --just-symbols "$1/lib/libkcc.so" >exports.txt
