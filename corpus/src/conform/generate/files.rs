//! Generated saves that are one file. The references judge each, so a planted fault that happens to
//! do no harm gives a valid case.
//!
//! A fault takes its choices before the save does, so that it stays the same as the save shrinks.

use arbitrary::{Result, Unstructured};
use savecheck_fuzz::generate::damage::Harm;
use savecheck_fuzz::generate::{
    AnyLegacyFile, AnyTag, AnyTree, GameTag, LegacyPlan, SoundSave, disturb,
};
use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::sav::{Words, at};
use savecheck_fuzz::reference::table::RSAV;
use savecheck_fuzz::reference::tag::Save;

use super::Draft;
use super::reload::ContainerFault;
use crate::conform::case::{Expect, Layer, rule};
use crate::conform::verdict::{self, Verdict};

fn draft(file: Vec<u8>, judge: fn(&[u8]) -> Verdict, fault: Option<&'static str>) -> Draft {
    Draft {
        verdict: judge(&file),
        data: file.into(),
        layer: Layer::Structure,
        fault,
    }
}

/// The damage that can befall any file.
pub(super) fn harmed(file: &[u8], harm: Harm) -> (Vec<u8>, &'static str) {
    let about = match harm {
        Harm::Flip { .. } => "One bit is flipped.",
        Harm::Insertion { .. } => "One byte is inserted.",
        Harm::Deletion { .. } => "One byte is lost.",
        Harm::Cut { .. } => "It is cut short.",
        Harm::ZeroTail { .. } | Harm::ZeroRun { .. } => "Zeros replace some bytes.",
        Harm::Transfer(_) => "It has been through a text editor.",
        Harm::SecondCopy => "A second copy follows it.",
    };
    if file.is_empty() {
        return (Vec::new(), about);
    }
    (harm.damage(file).apply(file), about)
}

pub(super) fn tag(u: &mut Unstructured<'_>, has_fault: bool) -> Result<Draft> {
    let fault = has_fault.then(|| u.arbitrary::<TagFault>()).transpose()?;
    let save = if u.arbitrary()? {
        u.arbitrary::<GameTag>()?.0
    } else {
        u.arbitrary::<AnyTag>()?.0
    };
    Ok(match fault.map(|fault| fault.plant(save.clone())) {
        Some((file, about)) => draft(file, verdict::of_tag, Some(about)),
        None => draft(save.encode(), verdict::of_tag, None),
    })
}

#[derive(arbitrary::Arbitrary)]
enum TagFault {
    Integer { entry: u8, at: u8, character: u8 },
    LengthSpelling { entry: u8, character: u8 },
    Length { entry: u8, change: u8 },
    Zero { entry: u8, at: u8 },
    NoDigits { entry: u8, text: u8 },
    Around { start: bool, text: u8 },
    Any(Harm),
}

impl TagFault {
    fn plant(self, mut save: Save) -> (Vec<u8>, &'static str) {
        const CHARACTERS: &[u8] = b"0+- ._ex\n";
        const CHANGES: [i128; 8] = [1, -1, 2, -2, 10, 1 << 16, 1 << 32, 1 << 64];
        let character_of = |choice: u8| CHARACTERS[usize::from(choice) % CHARACTERS.len()];
        if save.entries.is_empty() {
            save.entries.push(Default::default());
            save.entries[0].integer = "0".into();
        }
        let count = save.entries.len();
        let index_of = |choice: u8| usize::from(choice) % count;
        match self {
            Self::Integer {
                entry,
                at,
                character,
            } => {
                let integer = &mut save.entries[index_of(entry)].integer;
                integer.insert(
                    usize::from(at) % (integer.len() + 1),
                    character_of(character).into(),
                );
                (save.encode(), "A character is added to an integer.")
            }
            Self::LengthSpelling { entry, character } => {
                let mut file = save.encode();
                file.insert(save.offsets()[index_of(entry)], character_of(character));
                (file, "A character is added before a length.")
            }
            Self::Length { entry, change } => {
                let start = save.offsets()[index_of(entry)];
                let entry = &save.entries[index_of(entry)];
                let length = entry.key.len() + entry.string.len() + entry.integer.len();
                let wrong = length as i128 + CHANGES[usize::from(change) % CHANGES.len()];
                let mut file = save.encode();
                file.splice(
                    start..start + length.to_string().len(),
                    wrong.to_string().bytes(),
                );
                (file, "A length is wrong.")
            }
            Self::Zero { entry, at } => {
                let string = &mut save.entries[index_of(entry)].string;
                string.insert(usize::from(at) % (string.len() + 1), 0);
                (save.encode(), "An entry has a third zero byte.")
            }
            Self::NoDigits { entry, text } => {
                const INTEGERS: [&str; 4] = ["", "-", "-0", "x"];
                save.entries[index_of(entry)].integer =
                    INTEGERS[usize::from(text) % INTEGERS.len()].into();
                (save.encode(), "An integer is no number.")
            }
            Self::Around { start, text } => {
                const TEXTS: [&str; 7] =
                    ["\n", "\r\n", " ", "\0", "\u{feff}", "ASSBF1.0", "ASSBF2.0"];
                let mut parts = [save.encode(), TEXTS[usize::from(text) % TEXTS.len()].into()];
                if start {
                    parts.reverse();
                }
                (parts.concat(), "Bytes are added at one end.")
            }
            Self::Any(harm) => harmed(&save.encode(), harm),
        }
    }
}

pub(super) fn reload(u: &mut Unstructured<'_>, has_fault: bool) -> Result<Draft> {
    let fault = has_fault
        .then(|| u.arbitrary::<ContainerFault>())
        .transpose()?;
    let file = u.arbitrary::<AnyTree>()?.bytes();
    Ok(match fault.map(|fault| fault.plant(&file)) {
        Some((file, about)) => draft(file, verdict::of_reload, Some(about)),
        None => draft(file, verdict::of_reload, None),
    })
}

pub(super) fn rsav(u: &mut Unstructured<'_>, has_fault: bool) -> Result<Draft> {
    /// As many as it takes to change one node.
    const CHOICES_OF_A_CHANGE: usize = 32;
    if !has_fault {
        return Ok(draft(
            u.arbitrary::<SoundSave>()?.bytes(),
            verdict::of_rsav,
            None,
        ));
    }
    let mut draft = if u.ratio(1, 3)? {
        let fault: ContainerFault = u.arbitrary()?;
        let (file, about) = fault.plant(&u.arbitrary::<SoundSave>()?.bytes());
        draft(file, verdict::of_rsav, Some(about))
    } else {
        let change = u.bytes(CHOICES_OF_A_CHANGE.min(u.len()))?;
        let SoundSave(mut root) = u.arbitrary()?;
        disturb(&mut Unstructured::new(change), &mut root, &RSAV)?;
        draft(
            encode(&root),
            verdict::of_rsav,
            Some("One node is changed."),
        )
    };
    // The references name a rule only where the container is sound.
    if !draft.verdict.rules.is_empty() {
        draft.layer = Layer::Values;
    }
    Ok(draft)
}

pub(super) fn sav(u: &mut Unstructured<'_>, has_fault: bool) -> Result<Draft> {
    let mut draft = if has_fault {
        let fault: LegacyFault = u.arbitrary()?;
        let mut file = u.arbitrary::<LegacyPlan>()?.bytes();
        let about = fault.plant(&mut file);
        draft(file, verdict::of_sav, Some(about))
    } else {
        // A file of several slots may have any number of faults, and is of use only if it has none.
        let several = u
            .ratio(1, 3)?
            .then(|| u.arbitrary::<AnyLegacyFile>())
            .transpose()?;
        let several = several.map(|file| draft(file.bytes(), verdict::of_sav, None));
        match several.filter(|draft| draft.verdict.expect != Expect::Reject) {
            Some(draft) => draft,
            None => draft(u.arbitrary::<LegacyPlan>()?.bytes(), verdict::of_sav, None),
        }
    };
    let is_about_a_range = |id: &String| rule(id).is_some_and(|rule| rule.spec == "sav.md#values");
    if draft.verdict.rules.iter().any(is_about_a_range) {
        draft.layer = Layer::Values;
    }
    Ok(draft)
}

#[derive(arbitrary::Arbitrary)]
enum LegacyFault {
    Version(i16),
    Marker(i16),
    Cut(u16),
    Number { field: u8, at: u8, character: u8 },
    Range { word: u8, value: i8 },
}

impl LegacyFault {
    fn plant(self, file: &mut Vec<u8>) -> &'static str {
        let mut words = Words { file, slot: 0 };
        match self {
            Self::Version(version) => {
                words.put(at::VERSION, version.into());
                "Its version is changed."
            }
            Self::Marker(marker) => {
                words.put(at::MARKER.start, marker.into());
                "Its marker is changed."
            }
            Self::Cut(len) => {
                words.file.truncate(usize::from(len) % at::SLOT_BYTES);
                "It is cut short."
            }
            Self::Number {
                field,
                at,
                character,
            } => {
                // Every generated game has a hero in one of the four active party slots.
                let heroes = [0, 1, 2, 3].map(at::hero);
                let numbers = match field % 3 {
                    0 => vec![at::GOLD],
                    1 => heroes.map(|hero| hero.exp).into(),
                    _ => heroes.map(|hero| hero.exp_next).into(),
                };
                for number in numbers {
                    words.put(
                        number.start + usize::from(at) % number.len(),
                        character.into(),
                    );
                }
                "A character of a number is changed."
            }
            Self::Range { word, value } => {
                let mut ranged = vec![at::MAP, at::CAMERA_ARGS, at::VEHICLE_NPC, at::item(0)];
                ranged.extend(at::DIRECTIONS);
                words.put(ranged[usize::from(word) % ranged.len()], value.into());
                "A word that has a range is changed."
            }
        }
    }
}
