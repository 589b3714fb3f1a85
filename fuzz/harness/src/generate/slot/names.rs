//! Names of files that are a lump's, or only just are not.

use arbitrary::{Result, Unstructured};

use crate::generate::edges::{self, one_in};
use crate::reference::slot::lumps::LUMPS;
use crate::reference::slot::maps::{MapName, PARTS};

/// Names that mean something to a slot, or to a system that it may be on.
#[rustfmt::skip]
const TELLING: [&str; 32] = [
    "notes.txt", "a", "a-b_c.d.e", "a b", "a/b", "a\\b", "../a", "c:a", "é.bin", ".a", "a.", "",
    ".DS_Store", "Thumbs.db", "desktop.ini", ".lock", "._state.bin", "_.a", ".staging", ".pending",
    "con", "prn.bin", "aux.a.b", "nul", "com0", "com9.bin", "lpt1.bin", "com", "com10", "con1",
    "a.con", "state.bin.bak",
];

/// The name of a lump of map state.
pub fn map_name(u: &mut Unstructured<'_>) -> Result<MapName> {
    // The zones have the most rules.
    let part = if one_in(u, 6)? {
        'z'
    } else {
        u.choose(&PARTS)?.0
    };
    Ok(MapName {
        owner: u.choose(&["map", "map", "state"])?,
        number: edges::int(u, 0..=u16::MAX.into())? as u16,
        part,
    })
}

/// A name as it is, in upper case, in lower case, or with one letter in upper case.
pub fn in_any_case(u: &mut Unstructured<'_>, name: &str) -> Result<String> {
    let mut name = name.to_owned();
    match u.int_in_range(0..=4)? {
        0 | 1 => {}
        2 => name.make_ascii_uppercase(),
        3 => name.make_ascii_lowercase(),
        _ => {
            let at = u.int_in_range(0..=name.len())?;
            if let Some(letter) = name.get_mut(at..=at) {
                letter.make_ascii_uppercase();
            }
        }
    }
    Ok(name)
}

/// Any name that a file in a slot, or among the engine's temporary files, might have.
pub fn file_name(u: &mut Unstructured<'_>) -> Result<String> {
    let name = match u.int_in_range(0..=7)? {
        0..=2 => u.choose(&TELLING)?.to_string(),
        3 => u.choose(&LUMPS)?.name.into(),
        4 => "a".repeat(u.int_in_range(63..=65)?),
        5 => String::from_utf8_lossy(&edges::text(u, 12)?).into(),
        _ => near_map_name(u)?,
    };
    in_any_case(u, &name)
}

fn near_map_name(u: &mut Unstructured<'_>) -> Result<String> {
    let map = map_name(u)?;
    let name = if one_in(u, 3)? {
        map.temporary()
    } else {
        map.lump()
    };
    let number = &map.number.to_string();
    Ok(match u.int_in_range(0..=7)? {
        0..=3 => name,
        4 | 5 => name.replace(
            number,
            u.choose(&["01", "00", "+1", "-1", "65536", "", "1_1"])?,
        ),
        6 => name.replace(map.owner, u.choose(&["", "maps", "zone", "amap"])?),
        _ => name.replace('_', u.choose(&["", "__", "_x"])?),
    })
}
