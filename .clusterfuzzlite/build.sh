#!/bin/bash
# Puts each fuzzer into $OUT with its flags, its dictionary and its corpus, as ClusterFuzzLite asks.
set -euo pipefail
work=target/clusterfuzzlite
cargo fuzz build --sanitizer "$SANITIZER" --target-dir "$work"
# The image's flags are for instrumented code, and this program is none.
env -u RUSTFLAGS cargo run --quiet --package savecheck-fuzz --example seeds "$work/seeds"
cp fuzz/dictionaries/*.dict "$OUT"
for target in $(cargo fuzz list); do
    cp "$work/x86_64-unknown-linux-gnu/release/$target" "$work/seeds/$target.options" "$OUT"
    zip -qjr "$OUT/${target}_seed_corpus.zip" "fuzz/corpus/$target" "$work/seeds/$target"
done
