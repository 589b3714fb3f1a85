//! Has the linker send the comparisons that the compiler traces to the `growth` target's counter.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(counts_comparisons)");
    let is = |name, value| env::var(name).is_ok_and(|found| found == value);
    // Only Linux's linkers can wrap a symbol. Unoptimised, the counter would count itself.
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("PROFILE", "release") {
        return;
    }
    println!("cargo::rustc-cfg=counts_comparisons");
    for kind in ["cmp", "const_cmp"] {
        for width in [1, 2, 4, 8] {
            let symbol = format!("__sanitizer_cov_trace_{kind}{width}");
            println!("cargo::rustc-link-arg-bin=growth=-Wl,--wrap={symbol}");
        }
    }
}
