#!/usr/bin/env bash
# Installs the last commit from a git URL, deletes the clone with its build, and runs an example.
set -euo pipefail

source_folder=$1
skipped=77
if ! git -C "$source_folder" cat-file -e HEAD:dev 2>/dev/null; then
  echo "the sources are not a git checkout"
  exit $skipped
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset KCC_BUILD_DIR

git clone --quiet "file://$source_folder" kcc
kcc/dev install prefix
cp -r kcc/examples/cmake example
rm -rf kcc

prefix/bin/kcc example/*.cpp -o program
[[ $(./program) == "12 24 36" ]]
