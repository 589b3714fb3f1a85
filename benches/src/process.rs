//! Timings of the whole program, on Unix. Peak memory comes from GNU time, where that is installed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use savecheck_benches::generate;

use crate::{Goal, Row};

const SCALED: [&str; 14] = [
    "check X.rsav",
    "check X.dat",
    "show X.dat",
    "show X.rsav",
    "dump X.rsav",
    "dump X.rsav --html -",
    "diff X.rsav X.rsav",
    "get X.rsav state/gold",
    "set X.rsav state/gold #",
    "globals export X.rsav 1=#",
    "repair X.rsav -",
    "convert X.rsav out# --to slot",
    "convert X.rsav - --to json",
    "convert X.json - --to native",
];

struct Runner<'a> {
    program: &'a Path,
    folder: &'a Path,
    /// Put for `#`, so that no run finds its work done.
    count: usize,
}

impl Runner<'_> {
    fn command(&mut self, prefix: &[&str], line: &str) -> Command {
        self.count += 1;
        let line = line.replace('#', &self.count.to_string());
        let mut words = prefix.iter().copied().chain(line.split(' ')).map(|word| {
            if word == "savecheck" {
                self.program
            } else {
                word.as_ref()
            }
        });
        let mut command = Command::new(words.next().expect("a program"));
        command
            .args(words)
            .current_dir(self.folder)
            .stdout(Stdio::null())
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// The median of some runs.
    fn time(&mut self, line: &str, runs: usize) -> Result<Duration> {
        let mut times = Vec::new();
        for _ in 0..runs {
            let mut command = self.command(&[], line);
            let start = Instant::now();
            ensure!(command.status()?.success(), "`{line:.60}` failed");
            times.push(start.elapsed());
        }
        times.sort();
        Ok(times[runs / 2])
    }

    fn peak(&mut self, line: &str) -> Option<u64> {
        let output = self
            .command(&["/usr/bin/time", "-f", "%M"], line)
            .stderr(Stdio::piped())
            .output()
            .ok()?;
        Some(
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .last()?
                .parse::<u64>()
                .ok()?
                * 1024,
        )
    }

    /// A row for `line`, as a multiple of `other`.
    fn compare(
        &mut self,
        name: &str,
        line: &str,
        other: &str,
        runs: usize,
        goal: Goal,
    ) -> Result<Row> {
        let base = self.time(other, runs)?;
        let time = self.time(line, runs)?;
        let speed = format!("{:.2} ms", time.as_secs_f64() * 1000.0);
        Ok(Row {
            name: name.into(),
            speed,
            ratio: time.div_duration_f64(base),
            goal,
            peak_bytes: self.peak(line),
        })
    }
}

/// `program` is as `cargo install` builds it, and `packaged` as the archive has it.
pub(crate) fn rows(program: &Path, packaged: &Path, seed: u64) -> Result<Vec<Row>> {
    let scratch = tempfile::tempdir()?;
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut runner = Runner {
        program,
        folder: scratch.path(),
        count: 0,
    };
    let write = |name: &str, bytes: &[u8]| fs::write(scratch.path().join(name), bytes);

    let saves: Vec<_> = (0..20)
        .map(|_| generate::played(random).encode())
        .collect::<Result<_, _>>()?;
    let names: Vec<_> = (0..10_000)
        .map(|index| format!("all/{}/{}.rsav", index / 1000, index % 1000))
        .collect();
    (0..10)
        .try_for_each(|folder| fs::create_dir_all(scratch.path().join(format!("all/{folder}"))))?;
    names
        .iter()
        .zip(saves.iter().cycle())
        .try_for_each(|(name, bytes)| write(name, bytes))?;
    let mut rows = vec![
        Runner {
            program: packaged,
            ..runner
        }
        .compare(
            "check 1 save, packaged / true",
            "savecheck check all/0/0.rsav",
            "/bin/true",
            501,
            Goal::AtMost(2.0),
        )?,
        runner.compare(
            "check 1 save / true",
            "savecheck check all/0/0.rsav",
            "/bin/true",
            501,
            Goal::AtMost(2.0),
        )?,
        runner.compare(
            "check 10,000 saves / cat",
            "savecheck check all",
            &format!("cat {}", names.join(" ")),
            7,
            Goal::AtMost(2.0),
        )?,
        runner.compare(
            "check 10,000 saves / 1,000",
            "savecheck check all",
            "savecheck check all/0",
            7,
            Goal::AtMost(12.0),
        )?,
        runner.compare(
            "slots of 1,000 saves / check",
            "savecheck slots all/0",
            "savecheck check all/0",
            5,
            Goal::None,
        )?,
        runner.compare(
            "explain / true",
            "savecheck explain",
            "/bin/true",
            101,
            Goal::None,
        )?,
    ];
    for (name, size) in [("small", 10_000), ("large", 100_000)] {
        write(
            &format!("{name}.rsav"),
            &generate::slices(random, size, 1).encode()?,
        )?;
        write(&format!("{name}.dat"), &generate::tag(random, 2 * size))?;
        runner.time(
            &format!("savecheck convert {name}.rsav {name}.json --to json"),
            1,
        )?;
    }
    for line in SCALED {
        let [small, large] =
            ["small", "large"].map(|name| format!("savecheck {}", line.replace('X', name)));
        let name = line.replace(['X', '#'], "");
        let row = runner.compare(
            &format!("10x {name}"),
            &large,
            &small,
            3,
            Goal::AtMost(12.0),
        )?;
        let growth = row
            .peak_bytes
            .zip(runner.peak(&small))
            .map(|(large, small)| large as f64 / small as f64);
        rows.push(row);
        rows.extend(
            growth.map(|ratio| memory_row(format!("10x {name}: memory"), ratio, 12.0, None)),
        );
    }
    for (name, bytes) in [
        (
            "huge.rsav",
            generate::slices(random, 1_400_000, 1).encode()?,
        ),
        ("huge.dat", generate::tag(random, 2_600_000)),
    ] {
        write(name, &bytes)?;
        let label = format!("check {} MB {name}: memory / size", bytes.len() / 1_000_000);
        let peak = runner.peak(&format!("savecheck check {name}"));
        rows.extend(peak.map(|bytes_used| {
            memory_row(label, bytes_used as f64 / bytes.len() as f64, 3.0, peak)
        }));
    }
    Ok(rows)
}

fn memory_row(name: String, ratio: f64, goal: f64, peak_bytes: Option<u64>) -> Row {
    Row {
        name,
        speed: String::new(),
        ratio,
        goal: Goal::AtMost(goal),
        peak_bytes,
    }
}
