//! What a search of a folder takes each entry for.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::slot::README_TEXT;
use savecheck_fuzz_disk::{User, fs, unix};
use savecheck_store::{Found, classify, file};

use super::reading::reads_as_modelled;
use super::sandbox::{Medium, Sandbox, put_file};
use crate::expect::same_bytes;
use crate::generate::edges::{self, one_in};
use crate::reference::{Node, Value, reload};

const TEMPORARY: &str = ".savecheck-";

/// What may follow the name of a save.
#[rustfmt::skip]
const SUFFIXES: [&str; 12] = [
    "", "", "", ".bak", ".bak.1", ".bak.10", ".bak.4294967296", ".bak.x", ".bak.1.2", ".txt", ".1",
    "bak",
];

/// The name that a backup was made from.
fn original_name(name: &str) -> Option<&str> {
    let (original, after) = name.rsplit_once(".bak")?;
    let is_numbered = after.strip_prefix('.').is_some_and(is_number);
    (after.is_empty() || is_numbered).then_some(original)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[derive(Debug)]
pub(super) struct NamedFile {
    name: String,
    content: Content,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
enum Content {
    Text,
    Rsav,
    Tag,
    Legacy,
    OtherReload,
    /// It starts as a TAG save does, and has no whole entry.
    CutTag,
    Zeros,
    ZerosAndText,
    Empty,
    Unreadable,
}

impl Content {
    fn bytes(self) -> Option<Vec<u8>> {
        const LEGACY_SLOT_BYTES: usize = 60_000;
        const LEGACY_GOLD_AT: usize = 18;
        Some(match self {
            Self::Text => b"some text".into(),
            Self::Rsav => reload::encode(&Node::new("rsav", Value::Null)),
            Self::Tag => b"4 hp\0\099".into(),
            Self::Legacy => {
                let mut slot = vec![0; LEGACY_SLOT_BYTES];
                slot[0] = 3;
                slot[LEGACY_GOLD_AT] = b'7';
                slot
            }
            Self::OtherReload => reload::encode(&Node::new("zonemap", Value::Null)),
            Self::CutTag => b"40 hp".into(),
            Self::Zeros => vec![0; 9],
            Self::ZerosAndText => b"\0\0\0\0\0\0\0\0\0text".into(),
            Self::Empty => Vec::new(),
            Self::Unreadable => return None,
        })
    }

    /// What a file with this name holds, if the name alone makes it a save.
    fn by_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        if name.ends_with(".rsav") || name.ends_with(".rsav.tmp") {
            Some(Self::Rsav)
        } else if name.ends_with(".sav") {
            Some(Self::Legacy)
        } else if name.contains("game_save") && name.ends_with(".dat") {
            Some(Self::Tag)
        } else {
            None
        }
    }
}

impl Arbitrary<'_> for NamedFile {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        #[rustfmt::skip]
        const NAMES: [&str; 12] = [
            "1.rsav", "10.RSAV", "1.rsav.tmp", "game.sav", "GAME.SAV", "game_save_1.dat",
            "GAME_SAVE2.DAT", "other.dat", "a.b.DAT", "notes", "rsav", "map.reld",
        ];
        let prefix = u.choose(&["", "", "", "", "", "._", TEMPORARY, ".savecheck", "."])?;
        Ok(Self {
            name: [*prefix, u.choose(&NAMES)?, u.choose(&SUFFIXES)?].concat(),
            content: u.arbitrary()?,
        })
    }
}

impl NamedFile {
    pub(super) fn is_classified(&self) {
        let sandbox = Sandbox::new(Medium::Memory, User::ROOT);
        let path = sandbox.path(&self.name);
        if let Some(bytes) = self.content.bytes() {
            put_file(&path, &bytes).unwrap();
            let streamed = file::read_stream(&bytes[..], &path).unwrap();
            same_bytes("read_stream", &bytes, &streamed);
        } else {
            unix::create_special(&path).unwrap();
        }
        assert_eq!(classify(&path, false), self.expected());
        reads_as_modelled(&sandbox, &sandbox.snapshot(), &self.name, None);
    }

    fn expected(&self) -> Found {
        use Content::{CutTag, Legacy, OtherReload, Rsav, Tag, Unreadable, Zeros};
        let name = self.name.as_str();
        let is_dat = |name: &str| name.to_lowercase().ends_with(".dat");
        let may_be_tag = matches!(self.content, Tag | CutTag | Zeros | Unreadable);
        let has_a_format = matches!(self.content, Rsav | Tag | Legacy | OtherReload);
        let is_backup = original_name(name).is_some_and(|original| {
            Content::by_name(original).is_some() || is_dat(original) || has_a_format
        });
        let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
        if name.starts_with(TEMPORARY) {
            Found::Own
        } else if name.starts_with("._") {
            Found::Other
        } else if Content::by_name(name).is_some() || is_dat(name) && may_be_tag {
            Found::Save
        } else if is_backup {
            Found::Own
        } else if Content::by_name(stem) == Some(self.content) {
            Found::Misnamed
        } else {
            Found::Other
        }
    }
}

#[derive(Debug)]
pub(super) struct NamedFolder {
    name: String,
    /// `None` if it cannot be listed.
    files: Option<Vec<&'static str>>,
    readme: Readme,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Readme {
    Other,
    Own,
    Longer,
    Shorter,
}

impl Arbitrary<'_> for NamedFolder {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        #[rustfmt::skip]
        const NAMES: [&str; 13] = [
            "0", "0", "12", "007", "70000", "pet", "pet", "1a", "game.rpgdir", "GAME.RPGDIR",
            ".staging", ".pending", ".savecheck-0a1b2c3d",
        ];
        #[rustfmt::skip]
        const FILES: [&str; 16] = [
            "README.TXT", "fixbits.bin", "state.bin", "TAGS.BIN", "readme.txt", "FIXBITS.BIN",
            "map10_t.bin", "map01_t.bin", "manifest.bin", "me.png", ".DS_Store", ".lock",
            ".staging/gen.bin", ".pending/npc.bin", ".pending/README.TXT", ".pending/.remove",
        ];
        let suffix = if one_in(u, 3)? {
            u.choose(&SUFFIXES)?
        } else {
            ""
        };
        let name = [*u.choose(&NAMES)?, suffix].concat();
        let files = edges::list(u, 2, |u| u.choose(&FILES).copied())?;
        Ok(Self {
            name,
            files: (!one_in(u, 16)?).then_some(files),
            readme: u.arbitrary()?,
        })
    }
}

impl NamedFolder {
    pub(super) fn is_classified(&self) {
        let sandbox = Sandbox::new(Medium::Memory, User::ROOT);
        let name = self.name.as_str();
        let path = sandbox.path(name);
        match self.files {
            Some(_) => fs::create_dir(&path).unwrap(),
            // No mode keeps root out, but a link to itself stops anyone.
            None => unix::symlink(name.as_ref(), &path).unwrap(),
        }
        for file in self.files.iter().flatten() {
            put_file(&path.join(file), self.text_of(file).as_bytes()).unwrap();
        }

        let tree = sandbox.snapshot();
        let is_slot = tree.has_slot_at(name);
        let is_journal = [".staging", ".pending"].contains(&name);
        let is_backup = is_slot && original_name(name).is_some();
        let expected = if name.starts_with(TEMPORARY) || is_journal || is_backup {
            Found::Own
        } else if is_slot || self.files.is_none() && is_number(name) {
            Found::Slot
        } else {
            Found::Folder
        };
        assert_eq!(classify(&path, true), expected);
        reads_as_modelled(&sandbox, &tree, name, None);
        if let Some(file) = self.files.iter().flatten().find(|file| !file.contains('/')) {
            reads_as_modelled(&sandbox, &tree, &format!("{name}/{file}"), None);
        }
    }

    fn text_of(&self, file: &str) -> String {
        if file.ends_with(".remove") {
            return "state.bin\ntags.bin\nfixbits.bin".into();
        }
        let is_readme = file.to_lowercase().ends_with("readme.txt");
        match self.readme {
            Readme::Own if is_readme => README_TEXT.into(),
            Readme::Longer if is_readme => format!("{README_TEXT}\n"),
            Readme::Shorter if is_readme => README_TEXT.trim_end().into(),
            _ => file.into(),
        }
    }
}
