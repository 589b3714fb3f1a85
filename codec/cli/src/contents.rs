use anyhow::{Result, bail};
use savecheck_codec::field::Visitor;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Files, LumpSet, Slot};
use savecheck_codec::{Error, Findings, Format, Severity, convert, rsav, sav};
use savecheck_game::Comparison;

/// A save in memory, of any format, sound or damaged.
#[derive(Debug, Clone, PartialEq)]
pub enum Contents {
    /// One file.
    File(&'static Format, Vec<u8>),
    /// A slot's files.
    Slot(Files),
}

impl Contents {
    /// A file of the format that its content shows; `name` only breaks ties.
    ///
    /// # Errors
    /// If it is of no known format.
    pub fn detect(bytes: Vec<u8>, name: &str) -> Result<Self> {
        match savecheck_codec::detect(&bytes, name) {
            Some(format) => Ok(Self::File(format, bytes)),
            None if bytes.trim_ascii_start().starts_with(b"{") => {
                bail!(
                    "this is JSON; `savecheck convert --to native` turns an export back into a save"
                )
            }
            None => {
                savecheck_codec::check(&bytes, name).1.require_sound()?;
                bail!("this is not a save")
            }
        }
    }

    /// `tag`, `rsav`, `reload`, `sav` or `slot`.
    pub fn format_name(&self) -> &'static str {
        match self {
            Self::File(format, _) => format.name,
            Self::Slot(_) => "slot",
        }
    }

    /// Applies every rule of the format.
    pub fn check(&self) -> Findings {
        match self {
            Self::File(format, bytes) => (format.check)(bytes),
            Self::Slot(files) => slot::check(files),
        }
    }

    /// Applies the rules that hold between an OHRRPGCE save and its game.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_against(
        &self,
        comparison: &Comparison<'_>,
    ) -> Result<Findings, savecheck_game::Error> {
        match self {
            _ if comparison.game.is_none() && comparison.version.is_none() => {
                Ok(Findings::default())
            }
            Self::Slot(files) => comparison.check_slot(files),
            Self::File(format, bytes) if **format == rsav::FORMAT => comparison.check_rsav(bytes),
            Self::File(format, bytes) if **format == sav::FORMAT => comparison.check_sav(bytes),
            Self::File(..) => Ok(Findings::default()),
        }
    }

    /// The bytes, if it is a file of this format.
    pub fn as_file_of(&self, wanted: &Format) -> Option<&[u8]> {
        match self {
            Self::File(format, bytes) if *format == wanted => Some(bytes),
            _ => None,
        }
    }

    /// The file, or each lump of the slot with its name. Strays are left out.
    pub fn parts(&self) -> Vec<(Option<&str>, &[u8])> {
        match self {
            Self::File(_, bytes) => vec![(None, bytes)],
            Self::Slot(files) => {
                let lump_set = LumpSet::of(files);
                let lumps = files.iter().filter(|(name, _)| lump_set.has(name));
                lumps
                    .map(|(name, bytes)| (Some(name.as_str()), &bytes[..]))
                    .collect()
            }
        }
    }

    /// The bytes of the file, or of one lump; none if there is no such lump.
    pub(crate) fn part(&self, lump: Option<&str>) -> &[u8] {
        match self {
            Self::File(_, bytes) => bytes,
            Self::Slot(files) => lump
                .and_then(|lump| files.get(lump))
                .map_or(&[], Vec::as_slice),
        }
    }

    /// Walks the file, or one lump, as fields.
    pub fn fields(&self, lump: Option<&str>, visit: Visitor<'_>) {
        match self {
            Self::File(format, bytes) => (format.fields)(bytes, visit),
            Self::Slot(_) => slot::fields(lump.unwrap_or_default(), self.part(lump), visit),
        }
    }

    /// The names of a slot's files that are no part of the save.
    pub(crate) fn strays(&self) -> Vec<String> {
        let findings = self.check();
        let strays = findings
            .iter()
            .filter(|finding| *finding.rule == slot::rules::STRAY_FILE);
        strays.filter_map(|finding| finding.lump.clone()).collect()
    }

    /// Succeeds if every field can be read, though its value may be wrong. Returns the findings.
    pub(crate) fn require_readable(&self) -> Result<Findings, Error> {
        let findings = self.check();
        let is_about_a_value = |id: &str| {
            matches!(self, Self::File(..))
                && id != sav::rules::OTHER_GAME.id
                && ["schema/", "rsav/", "sav/"]
                    .iter()
                    .any(|prefix| id.starts_with(prefix))
        };
        match findings.iter().find(|finding| {
            finding.rule.severity == Severity::Error && !is_about_a_value(finding.rule.id)
        }) {
            Some(error) => Err(Error::Damaged(Box::new(error.clone()))),
            None => Ok(findings),
        }
    }

    /// The OHRRPGCE state, whatever its format. `legacy_slot` picks among a legacy file's saves.
    ///
    /// # Errors
    /// If the save is damaged or is not OHRRPGCE's, or if the legacy slot is empty or not clear.
    pub fn state(&self, legacy_slot: Option<usize>) -> Result<Slot> {
        Ok(match self {
            Self::Slot(files) => Slot::decode(files)?,
            Self::File(format, bytes) if **format == rsav::FORMAT => {
                Slot::new(Save::decode(bytes)?)
            }
            Self::File(format, bytes) if **format == sav::FORMAT => {
                self.require_readable()?;
                Slot::new(convert::from_legacy(pick_legacy_slot(bytes, legacy_slot)?)?.save)
            }
            Self::File(format, _) => bail!("a {} file holds no OHRRPGCE game state", format.name),
        })
    }
}

/// The slots of a legacy file that hold a game, exported globals, or what may have been either.
pub(crate) fn occupied_slots(bytes: &[u8]) -> impl Iterator<Item = sav::LegacySlot<'_>> {
    sav::slots(bytes).filter(|slot| {
        !matches!(
            slot.kind(),
            sav::SlotKind::Nothing | sav::SlotKind::Leftovers
        )
    })
}

/// The slot with this number, or else the only one that holds something.
pub(crate) fn pick_legacy_slot(bytes: &[u8], wanted: Option<usize>) -> Result<sav::LegacySlot<'_>> {
    let occupied: Vec<_> = occupied_slots(bytes).collect();
    let numbers = || {
        occupied
            .iter()
            .map(|slot| slot.index().to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    match (wanted, &occupied[..]) {
        (Some(number), _) if number < sav::slots(bytes).len() => {
            Ok(sav::slots(bytes).nth(number).expect("in range"))
        }
        (_, []) => bail!("no slot of this legacy file holds a save"),
        (None, [only]) => Ok(*only),
        (None, _) => {
            bail!(
                "this legacy file has saves in slots {}; pick one with --slot",
                numbers()
            )
        }
        (Some(number), _) => bail!(
            "there is no slot {number}; slots count from 0, and those in use are {}",
            numbers()
        ),
    }
}
