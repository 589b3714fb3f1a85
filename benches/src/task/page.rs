//! Times the page's WebAssembly module in Node.js, whose engine is Chromium's.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::Result;
use fastrand::Rng;
use savecheck_benches::generate;
use savecheck_benches::yardstick::Yardstick;

use crate::{table, tools};

pub(crate) fn report(seed: u64) -> Result<()> {
    eprintln!("Building the page, and timing its module.");
    tools::run(&mut tools::cargo(&["xtask", "web"]))?;
    let random = &mut Rng::with_seed(seed);
    let saves = [
        ("rsav-played", generate::played(random)),
        ("rsav-wide", generate::slices(random, 50_000, 1)),
    ];
    let scratch = tempfile::tempdir()?;
    table::print_heading("The page's module", &["ms", "yardsticks"]);
    for (name, save) in saves {
        let bytes = save.encode()?;
        fs::write(scratch.path().join("sound.rsav"), &bytes)?;
        fs::write(scratch.path().join("cut.rsav"), generate::cut(&bytes))?;
        let mut node = Command::new("node");
        node.current_dir(scratch.path())
            .arg(tools::root().join("codec/web/bench/time.js"))
            .arg(tools::target_folder()?.join("web"))
            .args(["sound.rsav", "cut.rsav"]);
        let before = Yardstick::now();
        let medians: BTreeMap<String, f64> = serde_json::from_slice(&tools::run(&mut node)?)?;
        let yardstick = before.until_now();
        for (request, milliseconds) in medians {
            let speed = bytes.len() as f64 / yardstick.steps_in(milliseconds / 1000.0);
            let cells = [&*format!("{milliseconds:.2}"), &*format!("{speed:.3}")];
            table::print_line(&format!("{name}/{request}"), &cells);
        }
    }
    Ok(())
}
