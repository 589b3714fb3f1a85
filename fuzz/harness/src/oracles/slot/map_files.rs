//! What a file's name says, and the engine's temporary files.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Lump, MapKey, MapOwner, MapPart, MapState};

use crate::expect::same_bytes;
use crate::generate::edges::one_in;
use crate::generate::slot::{Care, file_name, map_name, map_state};
use crate::reference::slot::maps::{self, MapName};
use crate::reference::slot::{Bytes, lumps};

/// The name of a file that may or may not be a lump.
#[derive(Debug)]
pub struct FileName(String);

impl Arbitrary<'_> for FileName {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        file_name(u).map(Self)
    }
}

fn key_of(name: MapName) -> MapKey {
    let owner = match name.owner {
        "map" => MapOwner::Map(name.number),
        _ => MapOwner::Custom(name.number),
    };
    let part = match name.part {
        'm' => MapPart::Settings,
        'n' => MapPart::NpcDefinitions,
        't' => MapPart::Tiles,
        'p' => MapPart::Walls,
        'l' => MapPart::Npcs,
        _ => MapPart::Zones,
    };
    MapKey { owner, part }
}

fn empty_slot() -> slot::Slot {
    slot::Slot::new(Save::globals_only())
}

/// A name is that of a lump or of a temporary file, and may be listed, just as the specification
/// says.
pub fn knows_a_name(FileName(name): &FileName) {
    let expected = lumps::kind(name).map(|lump| (lump.name, lump.is_required));
    let found = Lump::named(name).map(|lump| (lump.name, lump.required));
    assert_eq!(expected, found, "the kind of lump");
    let as_lump = MapName::of_lump(name).map(key_of);
    assert_eq!(as_lump, MapKey::from_lump_name(name), "as a lump");
    let as_temporary = MapName::of_temporary(name).map(key_of);
    assert_eq!(
        as_temporary,
        MapKey::from_temporary_name(name),
        "as a temporary file"
    );

    let mut slot = empty_slot();
    slot.unknown_lumps.insert(name.clone(), vec![1]);
    let is_allowed = expected.is_none() && lumps::is_listable(name);
    assert_eq!(is_allowed, slot.encode().is_ok(), "as an unknown lump");
}

/// One of the engine's temporary files, which may have an impossible length or setting.
#[derive(Debug)]
pub struct TemporaryFile {
    name: MapName,
    bytes: Bytes,
}

impl Arbitrary<'_> for TemporaryFile {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let name = map_name(u)?;
        let lump = map_state(u, name.part, Care::Lapsing)?;
        let mut bytes = maps::to_temporary(name.part, &lump);
        if name.part == 'm' && one_in(u, 2)? {
            let too_wide = [1 << 15, -(1 << 15) - 1, (1 << 16) - 1, 1 << 16, i32::MIN];
            bytes.extend(u.choose(&too_wide)?.to_le_bytes());
        }
        let bytes = Bytes(Care::Lapsing.resize(u, bytes)?);
        Ok(Self { name, bytes })
    }
}

/// A temporary file becomes the lump that the specification gives, and that file again, or is
/// refused.
pub fn converts_a_temporary_file(case: &TemporaryFile) {
    let TemporaryFile { name, bytes } = case;
    let key = key_of(*name);
    assert_eq!(name.lump(), key.lump_name());
    assert_eq!(name.temporary(), key.temporary_name());
    let is_document = lumps::table_of(&name.lump()).is_some();
    // What is done about a document's layout is a matter for the oracles of RELOAD.
    if is_document && bytes.0.ends_with(&[0]) {
        return;
    }
    let expected = maps::from_temporary(name.part, &bytes.0);
    let found = MapState::from_temporary(key.part, &bytes.0).ok();
    assert_eq!(expected.is_some(), found.is_some(), "whether it is taken");
    if let (Some(lump), Some(state)) = (expected, found) {
        same_bytes(
            "the temporary file",
            &bytes.0,
            &state.to_temporary().unwrap(),
        );
        let mut slot = empty_slot();
        slot.maps.insert(key, state);
        same_bytes("the lump", &lump, &slot.encode().unwrap()[&name.lump()]);
    }
}
