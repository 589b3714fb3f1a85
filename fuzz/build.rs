//! Has the linker send the comparisons that the compiler traces to the counter in `src/lib.rs`, for
//! each target that uses it.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(counts_comparisons)");
    println!("cargo::rerun-if-changed=fuzz_targets");
    let is = |name, value| env::var(name).is_ok_and(|found| found == value);
    // Only Linux's linkers can wrap a symbol. Unoptimised, the counter would count itself.
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("PROFILE", "release") {
        return Ok(());
    }
    println!("cargo::rustc-cfg=counts_comparisons");
    for entry in fs::read_dir("fuzz_targets")? {
        let path = entry?.path();
        if fs::read_to_string(&path)?.contains("use savecheck_fuzz_targets") {
            wrap_comparisons(&path.file_stem().unwrap_or_default().to_string_lossy());
        }
    }
    Ok(())
}

fn wrap_comparisons(target: &str) {
    for kind in ["cmp", "const_cmp"] {
        for width in [1, 2, 4, 8] {
            let symbol = format!("__sanitizer_cov_trace_{kind}{width}");
            println!("cargo::rustc-link-arg-bin={target}=-Wl,--wrap={symbol}");
        }
    }
}
