# shellcheck shell=bash
# Sourced with a test and its folder.
rm -rf "$2" && split-file "$1" "$2" && cd "$2" && touch .git || exit
export CUTIDY_CACHE_DIR=$2/.cache CUTIDY_TRACE=1

pad() { printf '//%400000s\n' '' >>"$1"; }
for header in sys/*.h; do
  [ ! -f "$header" ] || pad "$header"
done

# finds "LINE..." ARGUMENT...: the findings are on just these lines, and the report is the same as
# with no cache. Leaves the cached run's messages in the file `trace`.
finds() {
  local wanted=$1 found
  shift
  cutidy --format=json "$@" >cached.json 2>trace || true
  cutidy --format=json --no-cache "$@" >plain.json 2>/dev/null || true
  cat trace >&2
  diff cached.json plain.json >&2 || return
  found=$(python3 -c 'import json, sys
report = json.load(sys.stdin)
unread = [file["read"] for file in report["files"] if file["read"] != "whole"]
print(*[finding["line"] for finding in report["findings"]], *unread)' <cached.json)
  [ "$found" = "$wanted" ] || { echo "found '$found', wanted '$wanted'" >&2 && false; }
}

# What the last `finds` did.
replayed() { ! grep -q 'trace:' trace; }
built() { grep -q 'precompiled [0-9]* KiB' trace; }
reused() { ! built && ! grep -qE 'cannot|without|will not' trace && grep -q ' [1-9] precompiled layers' trace; }
