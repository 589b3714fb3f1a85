//! Measures what `repair` gets back of damaged RSAV saves.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use savecheck_codec::{Contents, rsav};
use savecheck_fuzz::oracles::salvage::{Harm, Original, Outcome, SECTOR};
use walkdir::WalkDir;

/// The saves, and how often to damage each.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Saves, or folders to search. Each sound RSAV file that has a party is used
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How many places of each save get each kind of damage
    #[arg(long, default_value_t = 20)]
    places: usize,
    /// The seed from which the places are drawn
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// First list each case that falls short
    #[arg(long)]
    misses: bool,
}

/// Where in a save the damage starts.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Late,
    Early,
    /// As `Early`, with the original to take from.
    EarlyWithOther,
    Whole,
}

const LOCAL_HARMS: [(&str, Harm); 4] = [
    ("cut", Harm::Cut),
    ("zeroed sector", Harm::ZeroedSector),
    ("byte inserted", Harm::InsertedByte(0)),
    ("byte lost", Harm::LostByte),
];

const TRANSFERS: [(&str, Harm); 6] = [
    ("LF to CRLF", Harm::Crlf),
    ("unix2dos", Harm::CrlfWhereMissing),
    (
        "Latin-1 to UTF-8",
        Harm::Utf8 {
            has_mark: false,
            is_windows: false,
        },
    ),
    (
        "Windows to UTF-8",
        Harm::Utf8 {
            has_mark: true,
            is_windows: true,
        },
    ),
    (
        "UTF-16LE",
        Harm::Utf16 {
            is_big_endian: false,
        },
    ),
    (
        "UTF-16BE",
        Harm::Utf16 {
            is_big_endian: true,
        },
    ),
];

#[derive(Default)]
struct Tally {
    cases: usize,
    unseen: usize,
    rescued: usize,
    exact: usize,
    one_finding: usize,
    wrong: usize,
}

/// Prints a row for each kind of damage in each zone, and says whether no repair had a wrong value.
///
/// # Errors
/// If a path cannot be read, or there is no save to use.
pub fn run(options: &Options) -> Result<bool> {
    let saves = find_saves(&options.paths)?;
    ensure!(
        !saves.is_empty(),
        "there is no sound RSAV file with a party"
    );
    let zones = [
        ("beyond the last hero", Zone::Late, &LOCAL_HARMS[..]),
        ("earlier", Zone::Early, &LOCAL_HARMS),
        ("earlier, with --from", Zone::EarlyWithOther, &LOCAL_HARMS),
        ("whole file", Zone::Whole, &TRANSFERS),
    ];
    let mut rows = Vec::new();
    let mut wrong = 0;
    for (zone_name, zone, harms) in zones {
        for &(name, harm) in harms {
            let mut tally = Tally::default();
            for (path, save) in &saves {
                tally.try_save(options, path, save, harm, zone);
            }
            wrong += tally.wrong;
            rows.push(format!("{zone_name:22}{name:18}{}", tally.row()));
        }
    }
    println!("{} saves", saves.len());
    println!(
        "{:22}{:18} cases unseen  rescued    exact 1 finding  wrong",
        "where", "damage"
    );
    println!("{}", rows.join("\n"));
    Ok(wrong == 0)
}

fn find_saves(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Original)>> {
    let mut seen = BTreeSet::new();
    let mut saves = Vec::new();
    for entry in paths
        .iter()
        .flat_map(|path| WalkDir::new(path).sort_by_file_name())
    {
        let path = entry?.into_path();
        if !path.is_file() {
            continue;
        }
        let bytes = fs::read(&path).with_context(|| path.display().to_string())?;
        if rsav::check(&bytes).first_error().is_none() && seen.insert(bytes.clone()) {
            let save = Original::new(bytes).filter(|save| save.heroes_end.is_some());
            saves.extend(save.map(|save| (path, save)));
        }
    }
    Ok(saves)
}

impl Tally {
    fn try_save(
        &mut self,
        options: &Options,
        path: &Path,
        save: &Original,
        harm: Harm,
        zone: Zone,
    ) {
        let len = save.bytes.len();
        let heroes_end = save.heroes_end.unwrap_or(0);
        let mut random = fastrand::Rng::with_seed(options.seed + self.cases as u64);
        let other = Contents::new(&rsav::FORMAT, save.bytes.clone());
        let other = Some(&other).filter(|_| zone == Zone::EarlyWithOther);
        let places = if zone == Zone::Whole {
            1
        } else {
            options.places
        };
        for _ in 0..places {
            let mut at = match zone {
                Zone::Late => random.usize(heroes_end..len),
                _ => random.usize(0..heroes_end),
            };
            let harm = match harm {
                Harm::InsertedByte(_) => Harm::InsertedByte(random.u8(..)),
                other => other,
            };
            // Half of the sectors lie as a disk has them, and the others anywhere.
            let aligned = at / SECTOR * SECTOR;
            if harm == Harm::ZeroedSector
                && random.bool()
                && (zone != Zone::Late || aligned >= heroes_end)
            {
                at = aligned;
            }
            let outcome = save.try_out(harm, at, other);
            if let Some(miss) = self.add(&outcome, zone).filter(|_| options.misses) {
                println!("{}, {harm:?} at byte {at}: {miss}", path.display());
            }
        }
    }

    /// Counts a case, and says in what it falls short.
    fn add(&mut self, outcome: &Outcome, zone: Zone) -> Option<String> {
        self.cases += 1;
        if outcome.findings == 0 {
            self.unseen += 1;
            return None;
        }
        let shortfall = outcome.refusal.clone().or(match zone {
            Zone::Late => outcome.lost_progress.clone(),
            Zone::Early => outcome.lost_section.clone(),
            Zone::EarlyWithOther => outcome
                .lost_progress
                .clone()
                .or(outcome.new_warning.clone()),
            Zone::Whole => (!outcome.is_exact).then(|| "not the same bytes".into()),
        });
        let wrong = outcome
            .wrong_value
            .as_ref()
            .or(outcome.silent_loss.as_ref());
        self.rescued += usize::from(shortfall.is_none());
        self.exact += usize::from(outcome.is_exact);
        self.one_finding += usize::from(outcome.findings == 1);
        self.wrong += usize::from(wrong.is_some());
        let findings = (outcome.findings > 1).then(|| format!("{} findings", outcome.findings));
        let wrong = wrong.map(|value| format!("WRONG {value}"));
        wrong.or(shortfall).or(findings)
    }

    /// The shares are of the cases in which the damage shows.
    fn row(&self) -> String {
        let share = |count: usize| 100.0 * count as f64 / (self.cases - self.unseen).max(1) as f64;
        format!(
            "{:6} {:6} {:7.1}% {:7.1}% {:8.1}% {:6}",
            self.cases,
            self.unseen,
            share(self.rescued),
            share(self.exact),
            share(self.one_finding),
            self.wrong,
        )
    }
}
