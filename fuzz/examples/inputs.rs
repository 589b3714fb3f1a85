//! For `cargo xtask`: `seed DIR` writes each target's seeds and the dictionary into DIR, and
//! `replay DIR` runs each target over the inputs there.

use std::path::Path;
use std::{env, fs, io};

use savecheck_fuzz::{TARGETS, seeds};

fn main() -> io::Result<()> {
    let arguments: Vec<_> = env::args_os().collect();
    match &arguments[1..] {
        [action, folder] if action == "seed" => seed(folder.as_ref()),
        [action, folder] if action == "replay" => replay(folder.as_ref()),
        _ => Err(io::Error::other("usage: inputs seed|replay DIR")),
    }
}

fn seed(folder: &Path) -> io::Result<()> {
    for target in TARGETS {
        let inputs = folder.join(target.name);
        fs::create_dir_all(&inputs)?;
        for (index, seed) in target.seeds.collect()?.iter().enumerate() {
            fs::write(inputs.join(format!("seed-{index}")), seed)?;
        }
    }
    fs::write(folder.join("dictionary"), seeds::dictionary())
}

fn replay(folder: &Path) -> io::Result<()> {
    for target in TARGETS {
        for input in fs::read_dir(folder.join(target.name))? {
            (target.run)(&fs::read(input?.path())?);
        }
    }
    Ok(())
}
