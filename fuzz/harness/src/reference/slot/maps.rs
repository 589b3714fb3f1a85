//! Map state: the names and layouts of its lumps, and the engine's temporary files.

use crate::reference::reload;

/// The letter of each part, and how the name of its temporary file ends.
pub const PARTS: [(char, &str); 6] = [
    ('m', "_map.tmp"),
    ('n', "_n.tmp"),
    ('t', "_t.tmp"),
    ('p', "_p.tmp"),
    ('l', "_l.reld.tmp"),
    ('z', "_z.tmp"),
];

/// How many meaningless bytes the parts `n`, `t` and `p` start with.
pub const HEADER_LEN: usize = 7;

/// What the name of a lump of map state says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MapName {
    /// `map` or `state`.
    pub owner: &'static str,
    /// The map's id, or the number that a script chose.
    pub number: u16,
    /// One of the letters of [`PARTS`].
    pub part: char,
}

impl MapName {
    /// From a lump's name.
    pub fn of_lump(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (stem, letter) = name.strip_suffix(".bin")?.rsplit_once('_')?;
        let (part, _) = PARTS.iter().find(|(part, _)| letter.parse() == Ok(*part))?;
        Self::of_stem(stem, *part)
    }

    /// From a temporary file's name.
    pub fn of_temporary(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let mut parts = PARTS.iter();
        parts.find_map(|(part, end)| Self::of_stem(name.strip_suffix(end)?, *part))
    }

    fn of_stem(stem: &str, part: char) -> Option<Self> {
        let mut owners = ["map", "state"].into_iter();
        let (owner, digits) = owners.find_map(|owner| Some((owner, stem.strip_prefix(owner)?)))?;
        let number: u16 = digits.parse().ok()?;
        (number.to_string() == digits).then_some(Self {
            owner,
            number,
            part,
        })
    }

    /// The lump's name.
    pub fn lump(self) -> String {
        format!("{}{}_{}.bin", self.owner, self.number, self.part)
    }

    /// The temporary file's name.
    pub fn temporary(self) -> String {
        let (_, end) = PARTS.iter().find(|(part, _)| *part == self.part).unwrap();
        format!("{}{}{end}", self.owner, self.number)
    }
}

/// Whether a lump has the layout of its part.
pub fn is_well_formed(part: char, lump: &[u8]) -> bool {
    match (part, lump.get(HEADER_LEN..)) {
        ('l' | 'z', _) => reload::read(lump).is_some(),
        ('m', _) => !lump.is_empty() && lump.len().is_multiple_of(2),
        ('n', Some(words)) => words.len().is_multiple_of(2),
        ('t' | 'p', Some([w0, w1, h0, h1, tiles @ ..])) => {
            let width = usize::from(u16::from_le_bytes([*w0, *w1]));
            let height = usize::from(u16::from_le_bytes([*h0, *h1]));
            let layers = tiles.len().checked_div(width * height).unwrap_or(0);
            let is_whole = layers * width * height == tiles.len();
            is_whole && (layers == 1 || layers > 1 && part == 't')
        }
        _ => false,
    }
}

/// The temporary file that holds the same as a lump.
pub fn to_temporary(part: char, lump: &[u8]) -> Vec<u8> {
    if part != 'm' {
        return lump.to_vec();
    }
    let (words, _) = lump.as_chunks();
    let widen = |&[low, high]: &[u8; 2]| {
        let sign = if high >= 0x80 { 0xff } else { 0 };
        [low, high, sign, sign]
    };
    words.iter().flat_map(widen).collect()
}

/// The lump that holds the same as a temporary file, if there is one.
pub fn from_temporary(part: char, file: &[u8]) -> Option<Vec<u8>> {
    let lump = if part == 'm' {
        let (values, _) = file.as_chunks::<4>();
        let words = values.iter().flat_map(|&[low, high, ..]| [low, high]);
        words.collect()
    } else {
        file.to_vec()
    };
    (is_well_formed(part, &lump) && to_temporary(part, &lump) == file).then_some(lump)
}
