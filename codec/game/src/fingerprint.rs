//! Hashes of decoded values, not of lumps: a newer editor rewrites lumps that it does not change.

use savecheck_codec::field::Entity;
use savecheck_codec::reload::TreeNode;
use savecheck_codec::slot::{Fingerprints, Subject};
use xxhash_rust::xxh3::Xxh3Default;

use crate::game::{MAP_RECORD, NPC_DEFINITION};
use crate::records::Record;
use crate::{Error, Game};

#[derive(Default)]
struct Hash(Xxh3Default);

impl Hash {
    fn of<const N: usize>(rows: impl Iterator<Item = [i64; N]>) -> u64 {
        let mut hash = Self::default();
        rows.for_each(|row| hash.add(&row, &[]));
        hash.0.digest()
    }

    fn add(&mut self, numbers: &[i64], bytes: &[u8]) {
        for number in numbers.iter().chain([&(bytes.len() as i64)]) {
            self.0.update(&number.to_le_bytes());
        }
        self.0.update(bytes);
    }
}

impl Game {
    /// The fingerprint of each shop, hero, map and script. The first call reads every map.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Damaged`] if a map's lumps cannot be read.
    pub fn fingerprints(&self) -> Result<&Fingerprints, Error> {
        if let Some(known) = self.fingerprints.get() {
            return Ok(known);
        }
        let mut all: Fingerprints = self
            .scripts
            .code
            .iter()
            .map(|(&id, &hash)| ((Subject::Script, id), hash))
            .collect();
        for (id, shop) in (0..).zip(&self.shops) {
            let rows = shop.iter().map(|(&index, entry)| {
                [
                    index,
                    (entry.sells.0 == Entity::Hero).into(),
                    entry.sells.1,
                    entry.starting_stock,
                ]
            });
            all.insert((Subject::Shop, id), Hash::of(rows));
        }
        for (&id, spells) in &self.heroes {
            let rows = spells
                .iter()
                .map(|(&(list, place), &(attack, level))| [list, place, attack, level]);
            all.insert((Subject::Hero, id), Hash::of(rows));
        }
        let records = self.files.read("map")?;
        for id in 0..self.counts.maps {
            let record = Record::nth(&records, self.files.record_size(MAP_RECORD), id as usize);
            all.insert(
                (Subject::Map, id),
                self.hash_map(id, record.unwrap_or_default())?,
            );
        }
        Ok(self.fingerprints.get_or_init(|| all))
    }

    fn hash_map(&self, id: i64, record: Record<'_>) -> Result<u64, Error> {
        let (files, mut hash) = (&self.files, Hash::default());
        let read = |kind| files.lumps.read_or_empty(&files.map_lump(id, kind));
        let save_offset = [record.word(20), record.word(21)];
        hash.add(&save_offset, &[]);
        for kind in ['t', 'p', 'l'] {
            hash.add(&[], Record::after_header(&read(kind)?).trimmed());
        }
        let definitions = read('n')?;
        let definitions = Record::all(
            Record::after_header(&definitions).0,
            files.record_size(NPC_DEFINITION),
        );
        for (index, definition) in (0..)
            .zip(definitions.map(Record::trimmed))
            .filter(|(_, bytes)| !bytes.is_empty())
        {
            hash.add(&[index], definition);
        }
        let zones = files.tree(&files.map_lump(id, 'z'))?;
        for row in zones
            .iter()
            .filter_map(|zones| zones.root().child("rows"))
            .flat_map(TreeNode::children)
        {
            for zone in row.children() {
                hash.add(
                    &[row.int(), zone.int()],
                    zone.child_bytes("spans").unwrap_or_default(),
                );
            }
        }
        Ok(hash.0.digest())
    }
}
