//! The ordinary ways in which a file is damaged.

use std::fmt::{self, Display};
use std::ops::Range;

use arbitrary::Arbitrary;

/// The bytes that a disk loses at once.
pub const SECTOR: u16 = 512;

/// What can befall a file of any format. An offset wraps around at the file's length.
#[derive(Debug, Clone, Copy, Arbitrary)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Harm {
    Flip { at: u32, bit: u8 },
    Insertion { at: u32, byte: u8 },
    Deletion { at: u32 },
    Cut { at: u32 },
    ZeroTail { at: u32 },
    ZeroRun { at: u32, len: u16 },
    Transfer(Transfer),
    SecondCopy,
}

/// What a text editor or a transfer in text mode does to a file as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Transfer {
    FinalLf,
    FinalCrlf,
    ByteOrderMark,
    LfToCrlf,
    CrToLf,
    NulToSpace,
    Latin1ToUtf8,
    /// As `unix2dos` does it, which leaves a CRLF as it is.
    BareLfToCrlf,
    /// This and the next two start the file with a byte-order mark.
    WindowsToUtf8,
    Utf16Little,
    Utf16Big,
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What Windows-1252 makes of a byte.
fn in_windows_1252(byte: u8) -> char {
    const FROM_0X80: [u32; 32] = [
        0x20ac, 0x81, 0x201a, 0x192, 0x201e, 0x2026, 0x2020, 0x2021, 0x2c6, 0x2030, 0x160, 0x2039,
        0x152, 0x8d, 0x17d, 0x8f, 0x90, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
        0x2dc, 0x2122, 0x161, 0x203a, 0x153, 0x9d, 0x17e, 0x178,
    ];
    match byte {
        0x80..0xa0 => char::from_u32(FROM_0X80[usize::from(byte - 0x80)]).unwrap(),
        _ => byte.into(),
    }
}

/// The whole file as Windows reads it, with a byte-order mark, in another encoding.
fn re_encoded(bytes: &[u8], encode: impl Fn(String) -> Vec<u8>) -> Vec<Splice> {
    let characters = bytes.iter().copied().map(in_windows_1252);
    let text = [BYTE_ORDER_MARK].into_iter().chain(characters).collect();
    vec![Splice::new(0..bytes.len(), encode(text))]
}

impl Transfer {
    /// Every one.
    pub const ALL: [Self; 11] = [
        Self::FinalLf,
        Self::FinalCrlf,
        Self::ByteOrderMark,
        Self::LfToCrlf,
        Self::CrToLf,
        Self::NulToSpace,
        Self::Latin1ToUtf8,
        Self::BareLfToCrlf,
        Self::WindowsToUtf8,
        Self::Utf16Little,
        Self::Utf16Big,
    ];

    /// Whether it rewrites a file in a way that leaves just one answer to what it was.
    pub fn can_be_undone(self) -> bool {
        matches!(
            self,
            Self::ByteOrderMark
                | Self::LfToCrlf
                | Self::Latin1ToUtf8
                | Self::WindowsToUtf8
                | Self::Utf16Little
                | Self::Utf16Big
        )
    }

    /// What it does to a file.
    pub fn splices(self, bytes: &[u8]) -> Vec<Splice> {
        let convert = |replacement: fn(u8) -> Option<String>| {
            let splice = |(at, &byte)| Some(Splice::new(at..at + 1, replacement(byte)?));
            bytes.iter().enumerate().filter_map(splice).collect()
        };
        let to_utf16 = |order: fn(u16) -> [u8; 2]| {
            re_encoded(bytes, |text| text.encode_utf16().flat_map(order).collect())
        };
        match self {
            Self::BareLfToCrlf => {
                let mut splices = Self::LfToCrlf.splices(bytes);
                splices.retain(|splice| !bytes[..splice.old.start].ends_with(b"\r"));
                splices
            }
            Self::WindowsToUtf8 => re_encoded(bytes, String::into_bytes),
            Self::Utf16Little => to_utf16(u16::to_le_bytes),
            Self::Utf16Big => to_utf16(u16::to_be_bytes),
            Self::FinalLf => vec![Splice::insert(bytes.len(), "\n")],
            Self::FinalCrlf => vec![Splice::insert(bytes.len(), "\r\n")],
            Self::ByteOrderMark => vec![Splice::insert(0, BYTE_ORDER_MARK.to_string())],
            Self::LfToCrlf => convert(|byte| (byte == b'\n').then(|| "\r\n".into())),
            Self::CrToLf => convert(|byte| (byte == b'\r').then(|| "\n".into())),
            Self::NulToSpace => convert(|byte| (byte == 0).then(|| " ".into())),
            Self::Latin1ToUtf8 => convert(|byte| (byte > 0x7f).then(|| char::from(byte).into())),
        }
    }
}

/// Up to a sector. Half of the choices give a short run, which can pass for one changed byte.
fn length_of_a_run(choice: u16) -> usize {
    const IS_SHORT: u16 = 0x4000;
    const SHORT: usize = 24;
    let len = usize::from(choice % (SECTOR + 1));
    if choice & IS_SHORT == 0 {
        len
    } else {
        len % SHORT
    }
}

impl Harm {
    /// What it does to a file that is not empty.
    pub fn damage(self, bytes: &[u8]) -> Damage {
        self.damage_from(bytes, 0)
    }

    /// As [`damage`](Self::damage), with offsets that count from `start`.
    pub fn damage_from(self, bytes: &[u8], start: usize) -> Damage {
        let end = bytes.len();
        let wrap = |at: u32| start + at as usize % (end - start);
        let (kind, splice) = match self {
            Self::Flip { at, bit } => (Kind::Flip, Splice::flip(bytes, wrap(at), bit % 8)),
            Self::Insertion { at, byte } => {
                // A byte between two values touches both.
                let run = run_of(bytes, byte, wrap(at));
                let reach = run.start.saturating_sub(1)..run.end + 1;
                let splice = Splice::insert(wrap(at), [byte]);
                (Kind::Insertion, Splice { reach, ..splice })
            }
            Self::Deletion { at } => {
                let at = wrap(at);
                let reach = run_of(bytes, bytes[at], at);
                let splice = Splice::new(at..at + 1, []);
                (Kind::Deletion, Splice { reach, ..splice })
            }
            Self::Cut { at } => (Kind::Cut, Splice::new(wrap(at)..end, [])),
            Self::ZeroTail { at } => (Kind::ZeroTail, Splice::zeros(wrap(at)..end)),
            Self::ZeroRun { at, len } => {
                let run_end = wrap(at) + length_of_a_run(len);
                (Kind::ZeroRun, Splice::zeros(wrap(at)..run_end.min(end)))
            }
            Self::Transfer(transfer) => {
                return Damage::new(Kind::TextEditor, transfer.splices(bytes));
            }
            Self::SecondCopy => (Kind::SecondCopy, Splice::insert(end, bytes)),
        };
        Damage::new(kind, [splice])
    }
}

/// The bytes around `at` that equal `byte`. To add or remove one is the same anywhere in them.
fn run_of(bytes: &[u8], byte: u8, at: usize) -> Range<usize> {
    let is_same = |other: &&u8| **other == byte;
    let before = bytes[..at].iter().rev().take_while(is_same).count();
    let after = bytes[at..].iter().take_while(is_same).count();
    at - before..at + after
}

/// The kinds of damage that are counted apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Flip,
    Insertion,
    Deletion,
    Cut,
    ZeroTail,
    ZeroRun,
    Edit,
    TextEditor,
    SecondCopy,
    /// A file of a slot is deleted.
    Removal,
}

/// Puts new bytes in place of some of the original's.
#[derive(Clone)]
pub struct Splice {
    pub(crate) old: Range<usize>,
    pub(crate) new: Vec<u8>,
    /// The bytes that count as touched.
    pub(crate) reach: Range<usize>,
}

impl Splice {
    /// Replaces bytes.
    pub fn new(old: Range<usize>, new: impl Into<Vec<u8>>) -> Self {
        Self {
            reach: old.clone(),
            old,
            new: new.into(),
        }
    }

    /// Adds bytes.
    pub fn insert(at: usize, new: impl Into<Vec<u8>>) -> Self {
        Self::new(at..at, new)
    }

    /// Writes over as many bytes as there are new ones.
    pub fn overwrite(at: usize, new: &[u8]) -> Self {
        Self::new(at..at + new.len(), new)
    }

    /// Flips a bit, counted from the byte at `at` on.
    pub fn flip(bytes: &[u8], at: usize, bit: u8) -> Self {
        let at = at + usize::from(bit / 8);
        Self::overwrite(at, &[bytes[at] ^ (1 << (bit % 8))])
    }

    /// Zeroes bytes.
    pub fn zeros(old: Range<usize>) -> Self {
        Self::overwrite(old.start, &vec![0; old.len()])
    }
}

/// What has happened to one file.
#[derive(Clone)]
pub struct Damage {
    /// Its kind.
    pub kind: Kind,
    /// In the order of the file.
    splices: Vec<Splice>,
}

impl Damage {
    /// The splices must not overlap.
    pub fn new(kind: Kind, splices: impl IntoIterator<Item = Splice>) -> Self {
        let mut splices: Vec<_> = splices.into_iter().collect();
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end));
        Self { kind, splices }
    }

    /// This damage, and other damage elsewhere in the file.
    pub fn and(self, other: Self) -> Self {
        Self::new(self.kind, [self.splices, other.splices].concat())
    }

    /// The damaged file.
    pub fn apply(&self, original: &[u8]) -> Vec<u8> {
        let mut damaged = Vec::with_capacity(original.len() + 1);
        let mut at = 0;
        for splice in &self.splices {
            damaged.extend_from_slice(&original[at..splice.old.start]);
            damaged.extend_from_slice(&splice.new);
            at = splice.old.end;
        }
        damaged.extend_from_slice(&original[at..]);
        damaged
    }

    /// Whether it reaches into these bytes of the original.
    pub fn touches(&self, span: &Range<usize>) -> bool {
        let mut splices = self.splices.iter();
        splices.any(|splice| overlaps(&splice.reach, span))
    }

    /// Where some bytes of the original are in the damaged file.
    pub fn moved(&self, span: &Range<usize>) -> Range<usize> {
        self.moved_offset(span.start)..self.moved_offset(span.end)
    }

    fn moved_offset(&self, at: usize) -> usize {
        let mut moved = at;
        for splice in self.splices.iter().filter(|splice| splice.old.start < at) {
            if at >= splice.old.end {
                moved = moved + splice.new.len() - splice.old.len();
            } else {
                moved -= (at - splice.old.start).saturating_sub(splice.new.len());
            }
        }
        moved
    }
}

impl Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 20;
        write!(f, "{:?}", self.kind)?;
        if let Some(first) = self.splices.first() {
            let start = &first.new[..first.new.len().min(SHOWN)];
            write!(f, " of {:?} to \"{}\"", first.old, start.escape_ascii())?;
        }
        Ok(())
    }
}

/// Whether two ranges have a byte in common.
pub fn overlaps(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}
