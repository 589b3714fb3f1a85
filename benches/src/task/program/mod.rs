//! Measures the whole program, on Linux.

mod workbench;

use anyhow::Result;
use fastrand::Rng;
use savecheck_benches::generate;

use self::workbench::Workbench;
use crate::table::{self, Goal};

/// The speed of the engine's bare load of a save, in yardsticks.
const ENGINE: f64 = 0.135;

const BATCH: usize = 10_000;

/// Each of these runs on a save `X`, and on one of ten times the size.
const SCALED: [&str; 14] = [
    "check X.rsav",
    "check X.dat",
    "show X.dat",
    "show X.rsav",
    "dump X.rsav",
    "dump X.rsav --html -",
    "diff X.rsav X-other.rsav",
    "get X.rsav state/gold",
    "set X.rsav state/gold {run}",
    "globals export X.rsav 1={run}",
    "repair X-cut.rsav X-mended{run}.rsav",
    "convert X.rsav X-slot{run} --to slot",
    "convert X.rsav - --to json",
    "convert X.json - --to native",
];

pub(crate) fn report(seed: u64) -> Result<()> {
    eprintln!("Building the program, and timing it.");
    let bench = &Workbench::new()?;
    let random = &mut Rng::with_seed(seed);
    let batch_bytes = write_batch(bench, random)?;
    against_the_engine(bench, random, batch_bytes)?;
    against_other_programs(bench)?;
    growth(bench, random)?;
    memory(bench, random)
}

fn print_row(name: &str, measured: f64, ratio: f64, goal: Goal) {
    let cells = [
        &*format!("{measured:.2}"),
        &*format!("{ratio:.2}"),
        &*goal.verdict_on(ratio),
    ];
    table::print_line(name, &cells);
}

/// Fills the folder `all`, lists its files in `all.txt`, and returns their size.
fn write_batch(bench: &Workbench, random: &mut Rng) -> Result<usize> {
    let saves = (0..20).map(|_| generate::played(random).encode());
    let saves = saves.collect::<Result<Vec<_>, _>>()?;
    let mut list = String::new();
    let mut size = 0;
    for (index, save) in (0..BATCH).zip(saves.iter().cycle()) {
        let name = format!("all/{}/{}.rsav", index / 1000, index % 1000);
        bench.write(&name, save)?;
        list += &format!("{name}\n");
        size += save.len();
    }
    bench.write("all.txt", list.as_bytes())?;
    Ok(size)
}

fn against_the_engine(bench: &Workbench, random: &mut Rng, batch_bytes: usize) -> Result<()> {
    let globals = generate::many_globals(random).encode()?;
    let slices = generate::slices(random, 50_000, 1).encode()?;
    bench.write("globals.rsav", &globals)?;
    bench.write("slices.rsav", &slices)?;
    let rows = [
        ("a batch of played saves", "all", batch_bytes, 5),
        ("0.8 MB of globals", "globals.rsav", globals.len(), 101),
        ("3.8 MB of slices", "slices.rsav", slices.len(), 51),
    ];
    table::print_heading("`check`, on one core", &["ms", "x the engine", "goal"]);
    for (name, path, bytes, runs) in rows {
        // The engine loads on one core, so a batch gets no more.
        let one_core = if path == "all" { "taskset 1 " } else { "" };
        let time = bench.time(&format!("{one_core}./savecheck check {path}"), runs)?;
        let ratio = time.yardsticks(bytes) / ENGINE;
        print_row(name, 1000.0 * time.seconds, ratio, Goal::AtLeast(10.0));
    }
    Ok(())
}

fn against_other_programs(bench: &Workbench) -> Result<()> {
    let compare = |name, line, other, runs, most| -> Result<()> {
        let other = bench.time(other, runs)?.seconds;
        let own = bench.time(line, runs)?.seconds;
        print_row(name, 1000.0 * own, own / other, Goal::AtMost(most));
        Ok(())
    };
    table::print_heading("`check`, against another program", &["ms", "ratio", "goal"]);
    let line = "./savecheck check all/0/0.rsav";
    compare("one save, installed / true", line, "/bin/true", 501, 2.0)?;
    let line = "./packaged check all/0/0.rsav";
    compare("one save, packaged / true", line, "/bin/true", 501, 2.0)?;
    let cat = "xargs --arg-file=all.txt cat";
    compare("10,000 saves / cat", "./savecheck check all", cat, 7, 0.75)
}

fn growth(bench: &Workbench, random: &mut Rng) -> Result<()> {
    for (name, slices) in [("small", 10_000), ("large", 100_000)] {
        let mut save = generate::slices(random, slices, 1);
        let bytes = save.encode()?;
        save.set("state/gold", 12345)?;
        bench.write(&format!("{name}.rsav"), &bytes)?;
        bench.write(&format!("{name}-other.rsav"), &save.encode()?)?;
        bench.write(&format!("{name}-cut.rsav"), &generate::cut(&bytes))?;
        bench.write(&format!("{name}.dat"), &generate::tag(random, 2 * slices))?;
        bench.run(&format!(
            "./savecheck convert {name}.rsav {name}.json --to json"
        ))?;
    }
    table::print_heading("Ten times the input", &["ms or MB", "ratio", "goal"]);
    for line in SCALED {
        let on = |save| format!("./savecheck {}", line.replace('X', save));
        let [small, large] = [on("small"), on("large")];
        let seconds = bench.time(&large, 3)?.seconds;
        let ratio = seconds / bench.time(&small, 3)?.seconds;
        print_row(line, 1000.0 * seconds, ratio, Goal::AtMost(12.0));
        let peak = bench.peak_memory(&large)?;
        let ratio = peak / bench.peak_memory(&small)?;
        print_row("    its memory", peak / 1e6, ratio, Goal::AtMost(12.0));
    }
    Ok(())
}

fn memory(bench: &Workbench, random: &mut Rng) -> Result<()> {
    let saves = [
        (
            "huge.rsav",
            generate::slices(random, 1_400_000, 1).encode()?,
        ),
        ("huge.dat", generate::tag(random, 2_600_000)),
    ];
    table::print_heading("Memory of `check`", &["MB", "x the size", "goal"]);
    for (name, bytes) in saves {
        bench.write(name, &bytes)?;
        let peak = bench.peak_memory(&format!("./savecheck check {name}"))?;
        let label = format!("{name}, of {} MB", bytes.len() / 1_000_000);
        let ratio = peak / bytes.len() as f64;
        print_row(&label, peak / 1e6, ratio, Goal::AtMost(1.2));
    }
    Ok(())
}
