//! Writes into a folder what libFuzzer needs of each target: its seeds in `TARGET/`, and its flags
//! in `TARGET.options`, as ClusterFuzzLite reads them. It also writes `save.dict` there.

use std::path::PathBuf;
use std::{env, fs, io};

use savecheck_fuzz::{seeds, targets};

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).map(PathBuf::from);
    let folder = folder.ok_or_else(|| io::Error::other("usage: seeds FOLDER"))?;
    for target in targets() {
        let inputs = folder.join(target.name);
        fs::create_dir_all(&inputs)?;
        for (index, seed) in target.small_seeds().iter().enumerate() {
            fs::write(inputs.join(format!("seed-{index}")), seed)?;
        }
        let mut options = format!("[libfuzzer]\nmax_len = {}\n", target.longest);
        if let Some(dictionary) = target.dictionary {
            options += &format!("dict = {dictionary}.dict\n");
        }
        fs::write(inputs.with_extension("options"), options)?;
    }
    fs::write(folder.join("save.dict"), seeds::save_dictionary())
}
