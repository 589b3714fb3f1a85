use std::collections::BTreeMap;

use savecheck_codec::GlobalId;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_store::{Decision, Store};

use super::with_choices;
use crate::generate;

/// Any sequence of operations on a store has the same results as on a map in memory.
pub fn store(data: &[u8]) {
    const CANCELLED: u32 = 2;
    with_choices(data, |u| {
        let scratch = tempfile::tempdir().unwrap();
        let hook = |number, _: &mut Slot| {
            if number == CANCELLED {
                Decision::Cancel
            } else {
                Decision::Save
            }
        };
        let store = Store::at(scratch.path().join("saves")).before_save(hook);
        // For each slot: its state, and apart from that its globals.
        let mut model: BTreeMap<u32, (Slot, BTreeMap<GlobalId, i32>)> = BTreeMap::new();
        let operations: Vec<(u8, u8)> = (0..u.int_in_range(1..=8)?)
            .map(|_| u.arbitrary())
            .collect::<Result<_, _>>()?;
        for (operation, number) in operations {
            let number = u32::from(number % 3);
            let first = GlobalId(u.int_in_range(0..=9)?);
            let last = GlobalId(u.int_in_range(5..=20)?);
            let range = first..=last;
            match operation % 3 {
                0 => {
                    let slot = generate::slot(u)?;
                    assert_eq!(
                        store.save(number, &slot).unwrap() == Decision::Cancel,
                        number == CANCELLED
                    );
                    let globals = slot.save.globals();
                    model.extend((number != CANCELLED).then_some((number, (slot, globals))));
                }
                1 => {
                    store.delete(number).unwrap();
                    model.remove(&number);
                }
                _ => {
                    let id = GlobalId(u.int_in_range(0..=20)?);
                    let value = u.arbitrary()?;
                    assert_eq!(
                        store
                            .export_globals(number, range.clone(), [(id, value)])
                            .is_err(),
                        range.is_empty()
                    );
                    if !range.is_empty() {
                        let (slot, globals) = model
                            .entry(number)
                            .or_insert_with(|| (Slot::new(Save::globals_only()), BTreeMap::new()));
                        slot.export_globals(range.clone(), [(id, value)]).unwrap();
                        globals.retain(|id, _| !range.contains(id));
                        globals.extend((range.contains(&id) && value != 0).then_some((id, value)));
                    }
                }
            }
            let (mut slot, globals) = model.get(&number).cloned().unzip();
            slot.iter_mut().for_each(Slot::upgrade);
            assert_eq!(store.load(number).unwrap().map(|loaded| loaded.slot), slot);
            assert_eq!(
                store
                    .import_globals(number, GlobalId(0)..=GlobalId(50_000))
                    .unwrap(),
                globals.unwrap_or_default()
            );
        }
        let listed = store
            .list()
            .unwrap()
            .into_iter()
            .map(|listing| (listing.number, listing.slot.unwrap()));
        assert!(listed.eq(model.into_iter().map(|(number, (slot, _))| (number, slot))));
        Ok(())
    });
}
