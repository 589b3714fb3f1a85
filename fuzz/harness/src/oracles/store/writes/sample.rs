//! Small saves, sound or with a few errors.

use arbitrary::{Result, Unstructured};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Files, tag};

use crate::generate::edges::{self, one_in};
use crate::plain;
use crate::reference::{Node, reload};

/// The lumps that every slot has.
const REQUIRED_LUMPS: u8 = 14;
/// How many files the store syncs at once.
const SYNC_BATCH: u8 = 32;

/// A save that a few numbers describe. There are few, so that the same one is often written twice.
#[derive(Debug, Clone)]
pub(crate) struct Sample {
    shape: Shape,
    number: u8,
    defects: Vec<Defect>,
}

#[derive(Debug, Clone, Copy)]
enum Shape {
    Rsav,
    Tag,
    Slot {
        unknown_lumps: u8,
        has_version: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Defect {
    /// A global with an id so far past the last.
    StrangeGlobal(u8),
    NegativeMap,
    /// A file, or a lump, lacks its last byte.
    Cut,
    /// The rest are no errors, and only slots have them.
    NoReadme,
    Stray,
    CapitalName,
}

impl Sample {
    pub(crate) fn generate(u: &mut Unstructured<'_>, is_folder: bool) -> Result<Self> {
        use Defect::{CapitalName, Cut, NegativeMap, NoReadme, StrangeGlobal, Stray};
        let shape = if is_folder {
            let unknown_lumps = if one_in(u, 40)? {
                SYNC_BATCH - REQUIRED_LUMPS + u.int_in_range(0..=3)?
            } else {
                u.int_in_range(0..=2)?
            };
            Shape::Slot {
                unknown_lumps,
                has_version: u.arbitrary()?,
            }
        } else {
            *u.choose(&[Shape::Rsav, Shape::Rsav, Shape::Tag])?
        };
        #[rustfmt::skip]
        let all_defects = [
            StrangeGlobal(1), StrangeGlobal(2), NegativeMap, Cut, NoReadme, Stray, CapitalName,
        ];
        let mut defects = Vec::new();
        if one_in(u, 3)? {
            defects = edges::list(u, 2, |u| u.choose(&all_defects).copied())?;
        }
        Ok(Self {
            shape,
            number: u.int_in_range(0..=2)?,
            defects,
        })
    }

    pub(crate) fn sound_slot() -> Self {
        Self {
            shape: Shape::Slot {
                unknown_lumps: 0,
                has_version: false,
            },
            number: 0,
            defects: Vec::new(),
        }
    }

    pub(crate) fn contents(&self) -> Contents {
        match self.shape {
            Shape::Rsav => Contents::new(&rsav::FORMAT, self.cut(reload::encode(&self.tree()))),
            Shape::Tag => {
                let entry = format!("4 hp\0\01{}", self.number);
                Contents::new(&tag::FORMAT, self.cut(entry.into()))
            }
            Shape::Slot {
                unknown_lumps,
                has_version,
            } => {
                let mut slot = Slot::new(Save {
                    tree: plain::to_tree(&self.tree()),
                });
                slot.game_version = has_version.then_some(1);
                for index in 0..unknown_lumps {
                    let name = format!("weather{index}.bin");
                    slot.unknown_lumps.insert(name, vec![index]);
                }
                Contents::new(&slot::FORMAT, self.spoil(slot.encode().unwrap()))
            }
        }
    }

    fn tree(&self) -> Node {
        const LAST_GLOBAL: i64 = 50_000;
        let mut root = Node::new("rsav", crate::reference::Value::Null);
        if self.has(Defect::NegativeMap) {
            root.ensure("state/current_map").value = (-1).into();
        }
        let globals = root.ensure("script/globals");
        let mut add = |id: i64| {
            globals
                .add("global", id)
                .add("int", i64::from(self.number) + 1);
        };
        add(0);
        for past in [1, 2] {
            if self.has(Defect::StrangeGlobal(past)) {
                add(LAST_GLOBAL + i64::from(past));
            }
        }
        root
    }

    fn spoil(&self, mut files: Files) -> Files {
        let tags = files.remove("tags.bin").unwrap();
        let name = if self.has(Defect::CapitalName) {
            "TAGS.BIN"
        } else {
            "tags.bin"
        };
        files.insert(name.into(), self.cut(tags));
        if self.has(Defect::NoReadme) {
            files.remove("README.TXT");
        }
        if self.has(Defect::Stray) {
            files.insert("notes.txt".into(), b"mine".into());
        }
        files
    }

    fn cut(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.has(Defect::Cut) {
            bytes.pop();
        }
        bytes
    }

    fn has(&self, defect: Defect) -> bool {
        self.defects.contains(&defect)
    }
}
