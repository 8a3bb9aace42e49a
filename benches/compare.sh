#!/usr/bin/env bash
# Times whole `jg` processes beside `rg -ic` with the same terms, in one hyperfine run for each tree.
set -euo pipefail

usage='usage: compare.sh JG QUESTION TREE...   (FLAGS go to both programs)'
jg=$(realpath "${1:?$usage}")
question=${2:?$usage}
: "${3:?$usage}"
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
terms=$("$jg" --local --json -- "$question" "$scratch" | jq -r '[.terms[] | "-e", .] | @sh')
echo "$(rg --version | head -n 1), with $terms"

for tree in "$@"; do
    (cd "$tree" && hyperfine --shell=none --ignore-failure --warmup 3 --min-runs 15 --style none --export-json "$scratch/times" \
        "rg -ic ${FLAGS:-} $terms" "$(jq -nr --arg jg "$jg" '$jg | @sh') --local ${FLAGS:-} -- $(jq -nr --arg q "$question" '$q | @sh')")
    jq -r --arg tree "$tree" '.results as [$rg, $jg]
        | if $jg.exit_codes | any(. != 0) then error("jg failed in \($tree)") else . end
        | "\($tree): rg \($rg.median * 1000 | round) ms, jg \($jg.median * 1000 | round) ms, \($jg.median / $rg.median * 100 | round / 100)x"' "$scratch/times"
done
