//! Sequences of reads, writes and meddling, most of them at one or two paths.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Format, rsav, slot, tag};
use savecheck_fuzz_disk::Fault;
use savecheck_store::Existing;

use super::meddling::{Meddling, Protection};
use super::sample::Sample;
use crate::generate::edges::{self, one_in};
use crate::oracles::store::model::{Output, Purpose, split};

/// The one path that may be a symbolic link.
const LINK: &str = "link";

/// Those with an extension usually hold files, and the others slots.
#[rustfmt::skip]
const PATHS: [&str; 14] = [
    "0.rsav", "0", "0.rsav", "0", LINK, LINK, "12", "pet", "game_save_1.dat", "0/", "0/tags.bin",
    "saves/1.rsav", "saves/wander/3", "game.rpgdir",
];

/// Lumps, strays, and the journal's names.
#[rustfmt::skip]
const IN_A_SLOT: [&str; 12] = [
    "globals.bin", "manifest.bin", "notes.txt", "tags.bin", "version.bin", "weather0.bin",
    "README.TXT", "fixbits.bin", "TAGS.BIN", ".lock", ".staging", ".pending",
];

/// What a user does in a folder of saves.
#[derive(Debug)]
pub struct Writes {
    pub(super) is_root: bool,
    pub(super) has_relative_paths: bool,
    pub(super) steps: Vec<Step>,
}

#[derive(Debug)]
pub(super) enum Step {
    Meddle(String, Meddling),
    Read(&'static str, Option<As>),
    Write(Write),
}

/// A format, in a form that prints briefly.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum As {
    Rsav,
    Slot,
    Tag,
}

impl As {
    pub(super) fn format(self) -> &'static Format {
        match self {
            Self::Rsav => &rsav::FORMAT,
            Self::Slot => &slot::FORMAT,
            Self::Tag => &tag::FORMAT,
        }
    }
}

#[derive(Debug)]
pub(super) struct Write {
    pub(super) path: &'static str,
    pub(super) call: Call,
    pub(super) trouble: Option<Trouble>,
}

#[derive(Debug)]
pub(super) enum Call {
    Edit(Option<As>, Change),
    Output(Output, Sample),
    Stream(Output, usize, Ending),
    Update(Change),
    Delete,
}

impl Call {
    pub(super) fn purpose(&self) -> Purpose {
        match self {
            Self::Edit(format, _) => Purpose::Edit(format.map(As::format)),
            Self::Output(output, _) | Self::Stream(output, ..) => Purpose::Output(output.clone()),
            Self::Update(_) | Self::Delete => Purpose::Engine,
        }
    }
}

/// What a closure makes of the old save.
#[derive(Debug)]
pub(super) enum Change {
    To(Sample),
    Same,
    Declined,
}

/// How a stream of so many bytes ends.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ending {
    Whole,
    Broken,
    Overtaken,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Trouble {
    Interruption(Interruption),
    /// The folder of this lock, counted from 0, is made anew while the write waits for it.
    Rival(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Interruption {
    pub(super) cause: Cause,
    /// How many steps are left undone, modulo one more than there are.
    pub(super) steps_left: usize,
    /// If not, the next steps find what it has left.
    pub(super) is_retried: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Cause {
    Fault(Fault),
    /// With the seed that decides what is lost, or `None` to lose all that is not synced.
    PowerCut(Option<u64>),
}

impl Arbitrary<'_> for Writes {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let focus = Focus {
            main: u.choose(&PATHS)?,
            other: u.choose(&PATHS)?,
        };
        let mut steps = Vec::new();
        let mut first_save = focus.main;
        if focus.main == LINK {
            first_save = focus.other;
            let link = Meddling::Link(focus.other.trim_end_matches('/').into());
            steps.push(Step::Meddle(LINK.into(), link));
        }
        if first_save == "0/tags.bin" {
            first_save = "0";
        }
        if first_save != LINK && u.int_in_range(0..=2)? > 0 {
            let save = Meddling::Save(focus.sample(u, first_save)?);
            steps.push(Step::Meddle(first_save.trim_end_matches('/').into(), save));
        }
        let is_root = u.arbitrary()?;
        let has_relative_paths = u.arbitrary()?;
        for _ in 0..u.int_in_range(0..=3)? {
            steps.push(focus.meddling(u)?);
        }
        steps.push(Step::Write(focus.write(u)?));
        steps.extend(edges::list(u, 1, |u| focus.step(u))?);
        Ok(Self {
            is_root,
            has_relative_paths,
            steps,
        })
    }
}

/// The paths that a case is mostly about.
struct Focus {
    main: &'static str,
    /// Where the main one leads, if it is the link.
    other: &'static str,
}

impl Focus {
    fn path(&self, u: &mut Unstructured<'_>) -> Result<&'static str> {
        Ok(match u.int_in_range(0..=7)? {
            0..=5 => self.main,
            6 => self.other,
            _ => u.choose(&PATHS)?,
        })
    }

    /// Where a path was meant to lead.
    fn behind(&self, path: &'static str) -> &'static str {
        let path = if path == LINK { self.other } else { path };
        path.trim_end_matches('/')
    }

    fn is_for_a_slot(&self, path: &'static str) -> bool {
        let path = self.behind(path);
        !path.contains('.') || path.ends_with(".rpgdir")
    }

    fn sample(&self, u: &mut Unstructured<'_>, path: &'static str) -> Result<Sample> {
        let is_misplaced = one_in(u, 12)?;
        Sample::generate(u, self.is_for_a_slot(path) != is_misplaced)
    }

    fn step(&self, u: &mut Unstructured<'_>) -> Result<Step> {
        Ok(match u.int_in_range(0..=5)? {
            0..=3 => Step::Write(self.write(u)?),
            4 => Step::Read(self.path(u)?, u.arbitrary()?),
            _ => self.meddling(u)?,
        })
    }

    fn meddling(&self, u: &mut Unstructured<'_>) -> Result<Step> {
        let path = self.path(u)?;
        let save = self.behind(path);
        let named = path.trim_end_matches('/');
        let (at, meddling) = match u.int_in_range(0..=15)? {
            0..=2 => (save.into(), Meddling::Protect(u.arbitrary()?)),
            3 | 4 => (
                named.into(),
                Meddling::Backups(*u.choose(&[0, 1, 2, 9, 10])?),
            ),
            5 => (format!("{named}.bak.1"), Meddling::Remove),
            6 => (format!("{named}.bak"), Meddling::Link("nowhere".into())),
            7 => (save.into(), Meddling::Save(self.sample(u, path)?)),
            8 => (save.into(), any_occupant(u)?),
            9 => ("game_save_1.dat".into(), Meddling::HardLink(self.path(u)?)),
            _ if self.is_for_a_slot(path) => return meddling_in_slot(u, save),
            _ => (save.into(), Meddling::Protect(u.arbitrary()?)),
        };
        Ok(Step::Meddle(at, meddling))
    }

    fn write(&self, u: &mut Unstructured<'_>) -> Result<Write> {
        let path = self.path(u)?;
        let is_for_a_slot = self.is_for_a_slot(path) != one_in(u, 12)?;
        let call = match u.int_in_range(0..=7)? {
            0..=2 => {
                let format = if one_in(u, 3)? {
                    Some(u.arbitrary()?)
                } else {
                    None
                };
                // A lump stands for its slot.
                let is_lump = path == "0/tags.bin" && format.is_none();
                // A caller that names a file's format makes no slot.
                let may_be_a_slot = format.is_none_or(|format: As| format.format().is_folder());
                Call::Edit(
                    format,
                    change(u, may_be_a_slot && (is_for_a_slot || is_lump))?,
                )
            }
            3..=5 => Call::Output(self.output(u, path)?, Sample::generate(u, is_for_a_slot)?),
            6 if is_for_a_slot => Call::Update(change(u, true)?),
            _ if is_for_a_slot => Call::Delete,
            _ => {
                use Ending::{Broken, Overtaken, Whole};
                let ending = *u.choose(&[Whole, Whole, Broken, Overtaken])?;
                Call::Stream(self.output(u, path)?, edges::length(u, usize::MAX)?, ending)
            }
        };
        Ok(Write {
            path,
            call,
            trouble: u.arbitrary()?,
        })
    }

    fn output(&self, u: &mut Unstructured<'_>, path: &'static str) -> Result<Output> {
        let mut output = Output {
            existing: *u.choose(&[Existing::Replace, Existing::Replace, Existing::Keep])?,
            inputs: Vec::new(),
            stdin: None,
        };
        if one_in(u, 3)? {
            let save = self.behind(path);
            let top = save.split('/').next().unwrap();
            let near = [
                self.other,
                top,
                save,
                LINK,
                "game_save_1.dat",
                "0/globals.bin",
            ];
            output.inputs = edges::list(u, 1, |u| u.choose(&near).copied())?;
            if one_in(u, 3)? {
                output.stdin = Some(u.choose(&near)?);
            }
        }
        Ok(output)
    }
}

fn change(u: &mut Unstructured<'_>, is_folder: bool) -> Result<Change> {
    Ok(match u.int_in_range(0..=11)? {
        0..=9 => Change::To(Sample::generate(u, is_folder)?),
        10 => Change::Same,
        _ => Change::Declined,
    })
}

fn any_occupant(u: &mut Unstructured<'_>) -> Result<Meddling> {
    use Meddling::{Folder, Remove, Special, Text};
    Ok(u.choose(&[Text, Remove, Folder, Special])?.clone())
}

fn meddling_in_slot(u: &mut Unstructured<'_>, slot: &str) -> Result<Step> {
    let name = *u.choose(&IN_A_SLOT)?;
    let is_at_the_top = split(slot).0.is_empty();
    let meddling = match u.int_in_range(0..=4)? {
        0 | 1 => any_occupant(u)?,
        // A journal's name that leads to someone else's files.
        _ if name.starts_with('.') && is_at_the_top => Meddling::Link("../pet".into()),
        2 => Meddling::Capitalise,
        _ => Meddling::Protect(u.arbitrary()?),
    };
    Ok(Step::Meddle(format!("{slot}/{name}"), meddling))
}

impl Arbitrary<'_> for Protection {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self {
            mode: u.arbitrary()?,
            has_other_owner: one_in(u, 3)?,
            has_other_group: one_in(u, 2)?,
        })
    }
}

impl Arbitrary<'_> for Trouble {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let cause = match u.int_in_range(0..=9)? {
            0 | 1 => Cause::Fault(Fault::Kill),
            2 | 3 => Cause::Fault(Fault::Error),
            4 => Cause::Fault(Fault::Full),
            5 | 6 => Cause::PowerCut(None),
            7 | 8 => Cause::PowerCut(Some(u.arbitrary::<u8>()?.into())),
            _ => return Ok(Self::Rival(u.int_in_range(0..=1)?)),
        };
        // Most of what can go wrong does so near the commit, which is near the end.
        let most_left = *u.choose(&[7, 31, 511])?;
        Ok(Self::Interruption(Interruption {
            cause,
            steps_left: u.int_in_range(0..=most_left)?,
            is_retried: u.arbitrary()?,
        }))
    }
}
