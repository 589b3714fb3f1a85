//! Recovery from damage to a TAG save never invents a value, and never loses one in silence.

mod cases;
mod damage;
mod reading;
mod sweep;

use std::path::{Path, PathBuf};

use savecheck_codec::Rule;

fn rule(id: &str) -> &'static Rule {
    savecheck_codec::rules()
        .find(|rule| rule.id == id)
        .expect(id)
}

fn corpus(path: &str) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.join("../corpus").join(path)
}
