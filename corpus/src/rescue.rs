//! Measures what `repair` gets back of damaged RSAV saves.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use savecheck_codec::{Contents, rsav};
use savecheck_fuzz::generate::damage::{Harm, SECTOR, Transfer};
use savecheck_fuzz::oracles::salvage::{Original, Outcome};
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

/// The harm that starts at an offset. Any other choice is drawn at random.
type Draw = fn(u32, &mut fastrand::Rng) -> Harm;

const LOCAL_HARMS: [(&str, Draw); 4] = [
    ("cut", |at, _| Harm::Cut { at }),
    ("zeroed sector", |at, _| Harm::ZeroRun { at, len: SECTOR }),
    ("byte inserted", |at, random| Harm::Insertion {
        at,
        byte: random.u8(..),
    }),
    ("byte lost", |at, _| Harm::Deletion { at }),
];

const TRANSFERS: [(&str, Draw); 6] = [
    ("LF to CRLF", |_, _| Harm::Transfer(Transfer::LfToCrlf)),
    ("unix2dos", |_, _| Harm::Transfer(Transfer::BareLfToCrlf)),
    ("Latin-1 to UTF-8", |_, _| {
        Harm::Transfer(Transfer::Latin1ToUtf8)
    }),
    ("Windows to UTF-8", |_, _| {
        Harm::Transfer(Transfer::WindowsToUtf8)
    }),
    ("UTF-16LE", |_, _| Harm::Transfer(Transfer::Utf16Little)),
    ("UTF-16BE", |_, _| Harm::Transfer(Transfer::Utf16Big)),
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
        for &(name, draw) in harms {
            let mut tally = Tally::default();
            for (path, save) in &saves {
                tally.try_save(options, path, save, draw, zone);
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
        draw: Draw,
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
            let starts = if zone == Zone::Late {
                heroes_end..len
            } else {
                0..heroes_end
            };
            let mut harm = draw(random.usize(starts.clone()) as u32, &mut random);
            // Half of the sectors lie as a disk has them, and the others anywhere.
            if let Harm::ZeroRun { at, .. } = &mut harm {
                let aligned = *at - *at % u32::from(SECTOR);
                if random.bool() && starts.contains(&(aligned as usize)) {
                    *at = aligned;
                }
            }
            let outcome = save.try_out(&harm.damage(&save.bytes), other);
            if let Some(miss) = self.add(&outcome, zone).filter(|_| options.misses) {
                println!("{}, {harm:?}: {miss}", path.display());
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
            Zone::Late => outcome.lost_progress(),
            Zone::Early => outcome.lost_section.clone(),
            Zone::EarlyWithOther => outcome.lost_progress().or(outcome.new_warning.clone()),
            Zone::Whole => (!outcome.is_exact).then(|| "not the same bytes".into()),
        });
        let wrong = outcome.untruth.as_ref();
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
