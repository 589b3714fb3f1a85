//! What the fuzzers start from, besides their committed corpus. A new sample becomes a seed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::slot::{self, LUMPS};
use savecheck_codec::{Contents, Files};

use crate::generate::{self, AnyTag, AnyTree, OddSave, SoundSave};
use crate::reference::{Node, Value, reload};
use crate::{MOST_CHOICES, case_from};

/// Choices for a generator, of many lengths.
pub fn choices() -> Vec<Vec<u8>> {
    let noise = |seed| generate::noise(seed, MOST_CHOICES >> (seed % 6));
    (0..24).map(noise).collect()
}

/// The files or folders of the corpus's samples of a format, sound or not.
pub fn sample_paths(format: &str) -> Vec<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    let folders = ["valid", "invalid"].map(|verdict| corpus.join(verdict).join(format));
    let entries = folders.iter().flat_map(fs::read_dir).flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "the corpus has no samples of {format}");
    paths.sort();
    paths
}

/// The corpus's samples of a format, and generated files, which are smaller and so mutate better.
pub fn files(format: &str) -> Vec<Vec<u8>> {
    let paths = sample_paths(format).into_iter();
    let mut files: Vec<_> = paths.map(|path| fs::read(path).unwrap()).collect();
    for choices in choices() {
        match format {
            "tag" => files.push(case_from::<AnyTag>(&choices).0.encode()),
            "reload" => files.push(case_from::<AnyTree>(&choices).bytes()),
            "rsav" => {
                files.push(case_from::<SoundSave>(&choices).bytes());
                files.push(case_from::<OddSave>(&choices).bytes());
            }
            _ => {}
        }
    }
    files
}

/// The corpus's slots, [packed](pack).
pub fn slots() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for path in sample_paths("slot") {
        let mut files = Files::new();
        for entry in fs::read_dir(path).unwrap() {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                let name = entry.file_name().to_string_lossy().into_owned();
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        seeds.extend([pack(&files, true), pack(&files, false)]);
    }
    seeds
}

/// Saves of every format, as [`contents`] reads them.
pub fn saves() -> Vec<Vec<u8>> {
    let mut seeds = ["tag", "reload", "rsav", "sav"].map(files).concat();
    seeds.extend(slots());
    seeds
}

/// Between the files of a packed slot. A separator survives insertions, as lengths would not.
const SEPARATOR: &[u8] = b"\xfe=FILE=";

/// A slot as one input: whether to make its checksums right again, then each name and its bytes.
pub fn pack(files: &Files, reseal: bool) -> Vec<u8> {
    let mut packed = vec![u8::from(reseal)];
    for (name, bytes) in files {
        packed.extend([SEPARATOR, name.as_bytes(), b"\n", bytes].concat());
    }
    packed
}

/// The inverse of [`pack`], for any bytes.
pub fn unpack(data: &[u8]) -> (Files, bool) {
    let mut starts: Vec<_> = memchr::memmem::find_iter(data, SEPARATOR).collect();
    starts.push(data.len());
    let file = |&[start, end]: &[usize; 2]| {
        let part = &data[start + SEPARATOR.len()..end];
        let name_end = memchr::memchr(b'\n', part)?;
        let name = String::from_utf8_lossy(&part[..name_end]).into_owned();
        Some((name, part[name_end + 1..].to_vec()))
    };
    let files = starts.array_windows().filter_map(file).collect();
    let reseal = data.first().is_some_and(|first| first & 1 != 0);
    (files, reseal)
}

/// A packed slot, or else a file of the format that it looks like.
pub fn contents(data: &[u8]) -> Option<Contents> {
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

/// The text of `dictionaries/save.dict`: the magic numbers, and every name of a lump or a node.
pub fn save_dictionary() -> String {
    let smallest_document = reload::encode(&Node::new("", Value::Null));
    let marks: [&[u8]; 7] = [
        b"ASSBF1.0",
        SEPARATOR,
        &smallest_document,
        b"\xef\xbb\xbf",
        b"\r\n",
        b"\x5c\x11",
        b"\x01\0\x01\0\x01\0",
    ];
    let mut words: BTreeSet<_> = marks.map(<[u8]>::to_vec).into();
    for lump in LUMPS {
        words.insert(lump.name.replace('#', "0").into());
        for place in lump.schema().into_iter().flat_map(|schema| schema.places()) {
            // A name is stored after its length.
            let name = place.row().name();
            words.insert([&[name.len() as u8], name.as_bytes()].concat());
        }
    }
    let mut text = String::from("# Written by `cargo xtask fuzz --keep`.\n");
    for word in words {
        let spell = |&byte: &u8| match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'.' => char::from(byte).to_string(),
            _ => format!("\\x{byte:02x}"),
        };
        text += &format!("\"{}\"\n", word.iter().map(spell).collect::<String>());
    }
    text
}
