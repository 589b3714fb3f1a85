//! What the fuzzers start from. Without seeds and a dictionary they do not get past a magic number.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use arbitrary::Unstructured;
use savecheck_codec::slot::{self, LUMPS};
use savecheck_codec::{Contents, Files, reload, tag};

use crate::generate::{self, GamePlan};

/// A kind of starting input.
#[derive(Debug, Clone, Copy)]
pub enum Seeds {
    /// The corpus's samples of these formats, and generated files.
    Files(&'static [&'static str]),
    /// The corpus's slots, [packed](pack).
    Slots,
    /// Saves of every format.
    Saves,
    /// Those, and small ones as exported JSON.
    Exports,
    /// The first bytes of files of every format, which is all that detection looks at.
    Beginnings,
    /// Small games.
    Games,
    /// Declarations in HamsterSpeak.
    Scripts,
    /// Choices for a generator.
    Choices,
}

impl Seeds {
    /// The inputs.
    ///
    /// # Errors
    /// If the corpus cannot be read.
    pub fn collect(self) -> io::Result<Vec<Vec<u8>>> {
        let samples = |format: &str| -> io::Result<Vec<_>> {
            let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
            let folders = ["valid", "invalid"].map(|verdict| corpus.join(verdict).join(format));
            let entries = folders.iter().flat_map(fs::read_dir).flatten();
            entries.map(|entry| Ok(entry?.path())).collect()
        };
        let mut seeds = Vec::new();
        match self {
            Self::Files(formats) => {
                for format in formats {
                    for path in samples(format)?.iter().filter(|path| path.is_file()) {
                        seeds.push(fs::read(path)?);
                    }
                    seeds.extend(
                        choices().filter_map(|choices| {
                            generated(format, &mut Unstructured::new(&choices))
                        }),
                    );
                }
                // One legacy slot. Larger inputs slow the fuzzers down and reach nothing more.
                let longest = if formats.contains(&"sav") {
                    60_000
                } else {
                    18_000
                };
                seeds.retain(|seed| seed.len() <= longest);
            }
            Self::Slots => {
                for path in samples("slot")? {
                    let files = savecheck_store::folder::read(&path).map_err(io::Error::other)?;
                    seeds.extend(
                        files
                            .iter()
                            .flat_map(|files| [true, false].map(|reseal| pack(files, reseal))),
                    );
                }
                let slots = choices()
                    .filter_map(|choices| generate::slot(&mut Unstructured::new(&choices)).ok());
                seeds.extend(slots.filter_map(|slot| Some(pack(&slot.encode().ok()?, true))));
            }
            Self::Saves => {
                seeds = [
                    Self::Files(&["tag", "reload", "rsav"]).collect()?,
                    Self::Slots.collect()?,
                ]
                .concat();
                seeds.extend(Self::Files(&["sav"]).collect()?.into_iter().step_by(8));
            }
            Self::Exports => {
                seeds = Self::Saves.collect()?;
                seeds.extend(
                    seeds
                        .clone()
                        .iter()
                        .filter(|seed| seed.len() < 2500)
                        .filter_map(|seed| exported(seed)),
                );
            }
            Self::Beginnings => {
                seeds = Self::Files(&["tag", "reload", "rsav", "sav"]).collect()?;
                seeds.iter_mut().for_each(|seed| seed.truncate(80));
            }
            Self::Games => {
                let small = |modern| GamePlan {
                    items: vec!["Sword".into()],
                    attacks: 2,
                    shops: vec![vec![[0, 1, 0]]],
                    modern,
                    ..GamePlan::default()
                };
                seeds.extend([true, false].map(|modern| small(modern).build()));
            }
            Self::Scripts => seeds.extend(SCRIPTS.map(|text| text.as_bytes().to_vec())),
            Self::Choices => seeds.extend(choices()),
        }
        Ok(seeds)
    }
}

const SCRIPTS: [&str; 2] = [
    "# Names\ndefine constant, begin\n5,tag:Met king\n0, hero:Zoë\n1,atk:Fire\nend\n",
    "include, \"a.hsi\"\ndefine constant(0x10, base)\nglobal variable (base, count, 0b11, other)\nscript, s, begin\n$1=\"(\\\"\"\nend",
];

fn exported(seed: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    let contents = contents(seed)?;
    savecheck_ops::json::export(&contents, &mut text).ok()?;
    Some(text)
}

fn choices() -> impl Iterator<Item = Vec<u8>> {
    (0..24).map(|seed| generate::noise(seed, 16 << (seed % 8)))
}

/// A small file, which is mutated more fruitfully than a real one.
fn generated(format: &str, u: &mut Unstructured<'_>) -> Option<Vec<u8>> {
    match format {
        "reload" => generate::tree(u).ok()?.encode().ok(),
        "rsav" => generate::save(u).ok()?.encode().ok(),
        "sav" => Some(generate::legacy_game(u).ok()?.bytes),
        _ => None,
    }
}

/// Between the files of a packed slot. A separator survives insertions, as lengths would not.
const SEPARATOR: &[u8] = b"\xfe=FILE=";

/// A slot as one input: whether to make its checksums right again, then each name and its bytes.
pub fn pack(files: &Files, reseal: bool) -> Vec<u8> {
    let parts = files
        .iter()
        .map(|(name, bytes)| [SEPARATOR, name.as_bytes(), b"\n", bytes].concat());
    [u8::from(reseal)]
        .into_iter()
        .chain(parts.flatten())
        .collect()
}

/// The inverse of [`pack`], for any bytes.
pub fn unpack(data: &[u8]) -> (Files, bool) {
    let starts: Vec<_> = memchr::memmem::find_iter(data, SEPARATOR)
        .chain([data.len()])
        .collect();
    let file = |&[start, end]: &[usize; 2]| {
        let part = &data[start + SEPARATOR.len()..end];
        let name_end = memchr::memchr(b'\n', part)?;
        Some((
            String::from_utf8_lossy(&part[..name_end]).into_owned(),
            part[name_end + 1..].to_vec(),
        ))
    };
    (
        starts.array_windows().filter_map(file).collect(),
        data.first().is_some_and(|first| first & 1 != 0),
    )
}

/// A libFuzzer dictionary: every name in the schemas and the lump table, and the magic numbers.
pub fn dictionary() -> String {
    let smallest_document = reload::Tree::new("").encode().unwrap_or_default();
    let mut words: BTreeSet<Vec<u8>> = [
        tag::PREFIX,
        SEPARATOR,
        &smallest_document,
        b"\xef\xbb\xbf",
        b"\r\n",
        b"\x5c\x11",
        b"\x01\0\x01\0\x01\0",
    ]
    .map(<[u8]>::to_vec)
    .into();
    for lump in LUMPS {
        words.insert(lump.name.replace('#', "0").into());
        for place in lump.schema().into_iter().flat_map(|schema| schema.places()) {
            let name = place.row().name();
            words.insert([&[name.len() as u8], name.as_bytes()].concat());
        }
    }
    let quote = |word: &Vec<u8>| {
        word.iter()
            .map(|byte| format!("\\x{byte:02x}"))
            .collect::<String>()
    };
    words
        .iter()
        .map(|word| format!("\"{}\"\n", quote(word)))
        .collect()
}

/// A packed slot, or else a file of the format that it looks like.
pub(crate) fn contents(data: &[u8]) -> Option<Contents> {
    let (mut files, reseal) = unpack(data);
    if files.is_empty() {
        // Only its name tells a legacy file that starts with an empty slot.
        let name = if data.starts_with(&[0]) { "a.sav" } else { "" };
        return Contents::detect(data.to_vec(), name).ok();
    }
    if reseal {
        slot::reseal(&mut files).ok()?;
    }
    Some(Contents::new(&slot::FORMAT, files))
}
