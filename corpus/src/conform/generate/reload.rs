//! One fault in a RELOAD container, with every size and offset around it kept right.

use arbitrary::Arbitrary;
use savecheck_fuzz::generate::damage::Harm;

use super::files::harmed;
use crate::conform::respell::{Part, STRING, Sound, int_of_type};

/// By how much a number is wrong: a little, or so that a reader that cuts it finds it right.
const CHANGES: [i64; 8] = [1, -1, 2, 4, 1 << 8, 1 << 16, 1 << 31, 1 << 32];

/// Each number in it is a choice, which wraps around at the number of options.
#[derive(Debug, Arbitrary)]
pub(super) enum ContainerFault {
    Header { at: u8, bit: u8 },
    Size { node: u16, change: u8 },
    Type { node: u16, kind: u8 },
    Number { place: Place, change: u8 },
    Sign { place: Place },
    Padding { place: Place, len: u8 },
    WideInteger { node: u16 },
    Slack { node: u16 },
    Gap { byte: u8 },
    CutInTable { len: u8 },
    Any(Harm),
}

/// One of a file's VLIs.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) struct Place {
    kind: u8,
    index: u16,
}

impl Place {
    fn part(self, sound: &Sound) -> Part {
        let index = usize::from(self.index);
        let node = index % sound.document.offsets.len();
        let names = sound.document.names.len();
        let is_string = sound.bytes(Part::Value(node))[0] == STRING;
        match self.kind % 5 {
            0 => Part::NameIndex(node),
            1 if is_string => Part::StringLength(node),
            1 | 2 => Part::ChildCount(node),
            3 if names > 0 => Part::NameLength(index % names),
            _ => Part::NameCount,
        }
    }
}

impl ContainerFault {
    /// The changed file, and what was done to it.
    pub(super) fn plant(self, file: &[u8]) -> (Vec<u8>, &'static str) {
        const HEADER_LEN: u8 = 13;
        let sound = Sound::new(file.to_vec());
        let node_of = |choice: u16| usize::from(choice) % sound.document.offsets.len();
        let change_of = |choice: u8| CHANGES[usize::from(choice) % CHANGES.len()];
        match self {
            Self::Header { at, bit } => {
                let at = u32::from(at % HEADER_LEN);
                (
                    harmed(file, Harm::Flip { at, bit }).0,
                    "One bit of the header is flipped.",
                )
            }
            Self::Size { node, change } => (
                sound.with_size_changed(node_of(node), change_of(change)),
                "A node's size is wrong.",
            ),
            Self::Type { node, kind } => {
                let part = Part::Value(node_of(node));
                let mut value = sound.bytes(part).to_vec();
                value[0] = kind.max(STRING + 1);
                (sound.with(part, &value), "A node has an unknown type.")
            }
            Self::Number { place, change } => {
                let part = place.part(&sound);
                let number = sound
                    .number(part)
                    .saturating_add_signed(change_of(change).into());
                (
                    sound.with_number(part, number),
                    "An index, a length or a count is wrong.",
                )
            }
            Self::Sign { place } => (sound.with_sign(place.part(&sound)), "A VLI is negative."),
            Self::Padding { place, len } => {
                let len = 2 + usize::from(len % 11);
                (
                    sound.with_padding(place.part(&sound), len),
                    "A VLI is padded.",
                )
            }
            Self::WideInteger { node } => {
                let node = node_of(node);
                let old = sound.document.root.descendants().nth(node);
                let int = old.and_then(|node| node.value.as_int()).unwrap_or(0);
                (
                    sound.with(Part::Value(node), &int_of_type(int, 4)),
                    "An integer takes 8 bytes.",
                )
            }
            Self::Slack { node } => {
                let part = Part::ChildCount(node_of(node));
                let longer = [sound.bytes(part), &[0]].concat();
                (
                    sound.with(part, &longer),
                    "A node has a spare byte, which its size counts.",
                )
            }
            Self::Gap { byte } => (sound.with_gap(&[byte]), "A byte lies before the table."),
            Self::CutInTable { len } => {
                let lost = 1 + usize::from(len) % (file.len() - sound.document.table);
                (
                    file[..file.len() - lost].to_vec(),
                    "It is cut short in its name table.",
                )
            }
            Self::Any(harm) => harmed(file, harm),
        }
    }
}
