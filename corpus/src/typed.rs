//! Round trips through the types that the library has for particular formats.
//!
//! A format that is not named here still makes the round trip through its fields and JSON.

use anyhow::{Result, bail};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, Data, reload, rsav, sav, tag};
use savecheck_difference::Compare;

/// The bytes that a sound file comes back as, each with the name of the way that it took.
pub(crate) fn round_trips(contents: &Contents) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let format = contents.format;
    let bytes = match &contents.data {
        Data::File(bytes) => bytes,
        Data::Folder(files) => {
            if *format == slot::FORMAT {
                // Another writer may order a lump's names as it likes, so the bytes may change.
                let slot = Slot::decode(files)?;
                let again = Slot::decode(&slot.encode()?)?;
                if let Some(difference) = again.difference(&slot) {
                    bail!("the slot changes when it is saved again:\n{difference}");
                }
            }
            return Ok(Vec::new());
        }
    };
    let mut ways = Vec::new();
    if *format == tag::FORMAT {
        ways.push(("its entries", tag::Dictionary::decode(bytes)?.encode()?));
    }
    if *format == sav::FORMAT {
        ways.push(("its words", sav::LegacyFile::decode(bytes).encode()));
    }
    if *format == reload::FORMAT || *format == rsav::FORMAT {
        ways.push((
            "its decoded document",
            reload::decode(bytes).value.encode()?,
        ));
        ways.push(("its tree", reload::Tree::decode(bytes)?.encode()?));
    }
    if *format == rsav::FORMAT {
        let files = Slot::new(rsav::Save::decode(bytes)?).encode()?;
        ways.push(("a slot", Slot::decode(&files)?.save.encode()?));
    }
    Ok(ways)
}
