#!/usr/bin/env bash
# Times the reading commands beside their peers, as whole processes. It needs hyperfine, jq, rg and ast-grep.
# Usage: compare-reading.sh JG TREE "NAME..." "PATH...". FLAGS go to both jg and rg.
set -euo pipefail
jg=$(realpath "$1")
cd "$2"
results=$(mktemp)
trap 'rm "$results"' EXIT

# Times commands in one run, and prints each beside the last.
compare() {
    hyperfine --shell=none --warmup 2 --min-runs 10 --style none --export-json "$results" "$@"
    jq -r '.results[-1] as $peer | .results[:-1][]
        | "\(.median * 1000 | round) ms, \(.median / $peer.median * 100 | round / 100) times `\($peer.command)`: \(.command | sub("^\\S+"; "jg"))"' "$results"
}

for name in $3; do
    compare "$jg show ${FLAGS:-} $name" "$jg grep ${FLAGS:-} -w $name" "rg ${FLAGS:-} -nw $name"
done
for path in $4; do
    compare "$jg outline $path" "ast-grep outline $path"
done
