#!/usr/bin/env bash
# Fails if the byte-budget or paging benchmarks are slower in the work tree than at a base commit.
#
# The two builds take turns and each keeps its best time, so a noisy moment counts against neither.
set -euo pipefail

base=${1:?usage: check.sh BASE_COMMIT}
rounds=3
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
        CRITERION_HOME=$(mktemp -d "$scratch/criterion.XXXXXX") "$scratch/$side" --bench --output-format bencher '^(budget|paging)/' |
            awk -v side="$side" '$1 == "test" { gsub(",", "", $5); print side, $2, $5 }'
    done
done | sort -k2,2 | awk -v tolerance="$tolerance" '
    !($2 in seen) { seen[$2]; names[++count] = $2 }
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    END {
        for (i = 1; i <= count; i++) {
            name = names[i]
            if (!(("base", name) in best && ("work", name) in best)) continue
            ratio = best["work", name] / best["base", name]
            compared++
            slower += ratio > tolerance
            printf "%-36s %11d ns %11d ns %6.2fx%s\n", name, best["base", name], best["work", name], ratio, (ratio > tolerance ? "  SLOWER" : "")
        }
        if (!compared) print "No benchmark ran on both sides."
        exit slower || !compared
    }'
