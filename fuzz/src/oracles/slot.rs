use savecheck_codec::slot::{self, MapKey, MapState, README, Slot};
use savecheck_codec::{Contents, Files, Findings};

use super::rsav::read_everything;
use super::{
    assert_conforms, assert_well_formed, is_sound, reassemble, with_choices, within_budget,
};
use crate::{generate, seeds};

pub(super) fn check(files: &Files) -> Findings {
    let len = files
        .iter()
        .map(|(name, bytes)| name.len() + bytes.len())
        .sum();
    let findings = within_budget(len, || slot::check(files));
    assert_well_formed(&findings, |lump| {
        lump.and_then(|lump| files.get(lump)).map_or(0, Vec::len)
    });
    findings
}

/// Any files as a slot, half of the time with the checksums made right, so that what is behind
/// them is reached. What is accepted encodes and decodes to the same value.
pub fn slot_bytes(data: &[u8]) {
    let (mut files, reseal) = seeds::unpack(data);
    if reseal && slot::reseal(&mut files).is_err() {
        return;
    }
    let findings = check(&files);
    for part in Contents::new(&slot::FORMAT, files.clone()).parts() {
        reassemble(&slot::FORMAT, part);
    }
    assert_eq!(Slot::decode(&files).is_ok(), is_sound(&findings));
    let Ok(mut slot) = Slot::decode(&files) else {
        return;
    };
    read_everything(&slot.save);
    assert_eq!(Slot::decode(&slot.encode().unwrap()).unwrap(), slot);

    slot.upgrade();
    assert_eq!(Slot::decode(&slot.encode().unwrap()).unwrap(), slot);
}

/// A generated slot conforms and round-trips, and any change to its files is an error in a lump.
pub fn slot_values(data: &[u8]) {
    with_choices(data, |u| {
        let (fault, first, second, bit): (u8, u8, u8, u16) = u.arbitrary()?;
        let slot = generate::slot(u)?;
        let mut files = slot.encode().unwrap();
        assert_conforms(&check(&files));
        let decoded = Slot::decode(&files).unwrap();
        assert_eq!(decoded, slot);
        assert_eq!(decoded.encode().unwrap(), files);
        assert_upgrade_is_final(decoded);
        for (key, state) in &slot.maps {
            assert_eq!(
                MapKey::from_temporary_name(&key.temporary_name()),
                Some(*key)
            );
            assert_eq!(
                &MapState::from_temporary(key.part, &state.to_temporary().unwrap()).unwrap(),
                state
            );
        }

        let names: Vec<_> = files
            .keys()
            .filter(|name| *name != README)
            .cloned()
            .collect();
        let [name, other] = [first, second].map(|pick| &names[usize::from(pick) % names.len()]);
        let before = files.clone();
        let bytes = files[name].clone();
        let mut flipped = None;
        match fault % 4 {
            0 => _ = files.remove(name),
            1 => _ = files.insert(name.clone(), Vec::new()),
            2 => {
                let others = files.insert(other.clone(), bytes).unwrap();
                files.insert(name.clone(), others);
            }
            _ => {
                let at = usize::from(bit / 8).checked_rem(bytes.len());
                at.into_iter()
                    .for_each(|at| files.get_mut(name).unwrap()[at] ^= 1 << (bit % 8));
                flipped = at.filter(|_| name != slot::MANIFEST);
            }
        }
        if files != before {
            let findings = check(&files);
            let error = findings.first_error().unwrap();
            assert!(
                [Some(name), Some(other)].contains(&error.lump.as_ref()),
                "{error}"
            );
            assert!(
                flipped.is_none_or(|at| (error.span.offset, error.span.len) == (at, 1)),
                "{error}"
            );
        }
        Ok(())
    });
}

/// Upgrading leaves nothing to upgrade, and a second time changes nothing.
fn assert_upgrade_is_final(mut slot: Slot) {
    slot.upgrade();
    let fix_bits = Slot::new(slot.save.clone()).fix_bits;
    assert!((0..slot::FIXES.len()).all(|bit| fix_bits.get(bit)));
    let mut again = slot.clone();
    again.fix_bits = slot::FixBits::default();
    again.upgrade();
    assert_eq!(again.save, slot.save);
}
