#!/usr/bin/env bash
# Fails if the byte-budget or paging benchmarks are slower in the work tree than at a base commit.
#
# The two builds take many short turns. Noise loses a turn here and there; a regression loses nearly all.
set -euo pipefail

base=${1:?usage: check.sh BASE_COMMIT}
rounds=15
tolerance=1.25

export CARGO_TARGET_DIR=$PWD/target
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build() {
    local executable
    executable=$(cd "$1" && cargo bench --locked --bench micro --no-run --message-format json-render-diagnostics |
        jq -r 'select(.target.name == "micro") | .executable')
    cp "$executable" "$scratch/$2"
}

# Both builds share a target folder, and cargo goes by timestamps to tell their sources apart.
mkdir "$scratch/tree"
git archive "$base" | tar -xm -C "$scratch/tree"
build "$scratch/tree" base
touch src/lib.rs benches/micro/main.rs
build . work

for _ in $(seq "$rounds"); do
    for side in base work; do
        CRITERION_HOME=$(mktemp -d "$scratch/criterion.XXXXXX") "$scratch/$side" --bench --output-format bencher \
            --warm-up-time 0.02 --measurement-time 0.1 --sample-size 10 --nresamples 2000 '^(budget|paging)/' 2>"$scratch/log" |
            awk -v side="$side" '$1 == "test" { gsub(",", "", $5); print side, $2, $5 }' ||
            { cat "$scratch/log" >&2; exit 1; }
    done
done | awk -v tolerance="$tolerance" -v rounds="$rounds" '
    $1 == "base" { base[$2] = $3; next }
    $2 in base {
        if (!($2 in slower)) names[++count] = $2
        slower[$2] += $3 > tolerance * base[$2]
        logs[$2] += log($3 / base[$2])
    }
    END {
        for (i = 1; i <= count; i++) {
            name = names[i]
            regressed = slower[name] >= 0.8 * rounds
            failures += regressed
            printf "%-36s %6.2fx, slower in %2d of %d rounds%s\n", name, exp(logs[name] / rounds), slower[name], rounds, (regressed ? "  REGRESSED" : "")
        }
        if (!count) print "No benchmark ran on both sides."
        exit failures || !count
    }'
