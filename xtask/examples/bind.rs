//! `bind WASM FOLDER` writes the page's WebAssembly module and the script that loads it.
//!
//! It is wasm-bindgen's own generator. As a library, its version is locked with that of the crate,
//! which it must match, and it builds in a fraction of the time that the whole program takes.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: bind WASM FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(folder)
}
