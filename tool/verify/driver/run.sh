#!/bin/sh
# Verifies the fixes in this bundle on this machine's GPU, by running the project's own build and
# test commands in a temporary folder. It needs the CUDA Toolkit and the project's build tools.
#
# Usage: sh run.sh [-o RESULT] [-j N] [--keep-scratch]
set -eu
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM

for source in "$bundle"/driver/*.cpp; do
  echo "#include \"${source##*/}\""
done >"$work/main.cpp"
echo 'int main(int n, char **words) { return cutidy::verify::runBundle(n, words); }' \
  >>"$work/main.cpp"

# CXX may hold several words, such as "ccache g++".
# shellcheck disable=SC2086
if ! ${CXX:-c++} -std=c++17 -w -I "$bundle/driver" "$work/main.cpp" -o "$work/driver"; then
  echo "cutidy: error: cannot compile the bundle's driver; set CXX to a C++17 compiler" >&2
  exit 2
fi

# The driver takes this shell's place, so that a signal meant for the run reaches it.
exec 9<"$work/driver"
rm -rf "$work"
exec /proc/self/fd/9 "$bundle" "$@"
