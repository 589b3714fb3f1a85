//! Saves that are one byte past the size limit.
//!
//! They are sparse files, so they cost no time unless the store reads them.

use arbitrary::Arbitrary;
use savecheck_codec::Data;
use savecheck_fuzz_disk::User;
use savecheck_fuzz_disk::fs::File;
use savecheck_store::{Error, file, folder, read};

use super::sandbox::{Medium, Sandbox, put_save};
use super::writes::Sample;

const TOO_MANY_BYTES: usize = (256 << 20) + 1;

#[derive(Debug, Arbitrary)]
pub(super) enum Oversized {
    File,
    /// No one lump is too large, but their sum is.
    Slot,
}

impl Oversized {
    pub(super) fn is_refused(&self) {
        /// The last in the order of names, so that the others have been counted before it.
        const LARGE_LUMP: &str = "version.bin";
        let sandbox = Sandbox::new(Medium::Memory, User::ROOT);
        let path = &sandbox.path("0");
        let small = Sample::sound_slot().contents();
        let Data::Folder(lumps) = &small.data else {
            unreachable!("a slot is a folder");
        };
        let rest = TOO_MANY_BYTES - lumps.values().map(Vec::len).sum::<usize>();
        let make_zeros = |path, len| File::create(path).unwrap().set_len(len as u64).unwrap();

        let results = match self {
            Self::File => {
                make_zeros(path.clone(), TOO_MANY_BYTES);
                vec![read(path, None).map(drop), file::read(path).map(drop)]
            }
            Self::Slot => {
                put_save(path, &small).unwrap();
                make_zeros(path.join(LARGE_LUMP), rest);
                vec![read(path, None).map(drop), folder::write(path, lumps)]
            }
        };
        for result in results {
            let is_refused = matches!(result, Err(Error::TooLarge(_)));
            assert!(is_refused, "expected TooLarge, found {result:?}");
        }
    }
}
