//! `savecheck convert` on a legacy file.

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Result as Choice, Unstructured};
use savecheck_codec::{Contents, Format, Severity, VehicleId, rsav, sav, slot};
use savecheck_ops::account::{Account, Loss};
use savecheck_ops::convert::Options;
use savecheck_ops::state::Numbered;

use super::refusal::{self, Refusal, picked_slot, same_verdict};
use crate::expect::{same_items, same_tree};
use crate::generate::AnyLegacyFile;
use crate::generate::edges::{int, one_in};
use crate::oracles::promises::rule;
use crate::reference::sav::{Conversion, Misfits};
use crate::reference::{self, Node, reload};

/// The arguments of `savecheck convert`.
#[derive(Debug)]
pub struct Onward {
    by_way_of_a_slot: bool,
    vehicle: Option<i32>,
    picked: Option<usize>,
    file: AnyLegacyFile,
}

impl Arbitrary<'_> for Onward {
    fn arbitrary(u: &mut Unstructured<'_>) -> Choice<Self> {
        let by_way_of_a_slot = u.arbitrary()?;
        let id = int(u, 0..=i16::MAX.into())? as i32;
        let vehicle = (!one_in(u, 3)?).then_some(id);
        let file = u.arbitrary()?;
        Ok(Self {
            by_way_of_a_slot,
            vehicle,
            picked: picked_slot(u, &file)?,
            file,
        })
    }
}

/// The RSAV file that a slot becomes, at once or by way of a slot directory, is the tree of its
/// words and has no error. The account names what was left behind, and claims nothing else.
pub fn converts_onward(case: &Onward) {
    let file = case.file.bytes();
    let slots = refusal::open(&file);
    let slot = slots.and_then(|slots| refusal::pick(&slots, case.picked));
    let conversion = slot.and_then(|slot| refusal::read(slot, Misfits::Replaced));
    let mut expected = conversion.map(|conversion| Expected::new(conversion, case.vehicle));

    let mut contents = Contents::new(&sav::FORMAT, file.clone());
    let mut picked = case.picked;
    let options = Options {
        vehicle: case.vehicle.map(VehicleId),
        ..Options::default()
    };
    let targets: &[&Format] = if case.by_way_of_a_slot {
        &[&slot::FORMAT, &rsav::FORMAT]
    } else {
        &[&rsav::FORMAT]
    };
    for &target in targets {
        let is_rsav = target == &rsav::FORMAT;
        // A slot directory may lack the vehicle's id.
        if is_rsav && case.vehicle.is_none() && expected.as_ref().is_ok_and(|it| it.is_riding) {
            expected = Err(Refusal::VehicleUnknown);
        }
        let found = savecheck_ops::convert::convert(&contents, picked.take(), target, options);
        let verdict = expected.as_ref().map_err(Clone::clone);
        let Some((expected, found)) = same_verdict(target.name, verdict, found) else {
            return;
        };
        assert_eq!(expected.is_riding, found.is_riding, "is riding");
        if contents.format == &sav::FORMAT {
            expected.assert_account(&found.account);
            if let Some(slot) = case.picked {
                // So does the conversion of a whole file, slot by slot.
                let numbered = Numbered::of(&contents).unwrap().unwrap();
                let again = numbered.convert(slot, target, options).unwrap();
                assert!(again.contents == found.contents, "slot {slot} differs");
            }
        }
        if is_rsav {
            expected.assert_rsav(found.contents.bytes(None), &found.account);
        }
        contents = found.contents;
    }
}

/// What `savecheck convert` makes of a slot.
struct Expected {
    tree: Node,
    left_behind: Vec<&'static str>,
    is_riding: bool,
}

impl Expected {
    fn new(conversion: Conversion, vehicle: Option<i32>) -> Self {
        let mut tree = conversion.tree.to_node();
        let is_riding = tree.first("vehicle/state").is_some();
        if is_riding && let Some(id) = vehicle {
            let id = Node::new("id", i64::from(id));
            tree.ensure("vehicle").children.insert(0, id);
        }
        Self {
            tree,
            left_behind: conversion.left_behind,
            is_riding,
        }
    }

    fn assert_account(&self, account: &Account) {
        let added = self.tree.first("vehicle/id");
        let added = added.map(|id| format!("vehicle/id: absent -> {:?}", id.value));
        let changed = account.changed.listed.iter().map(ToString::to_string);
        same_items("changed", added, changed);

        let blocks = (!self.left_behind.is_empty()).then(|| self.left_behind.join(", "));
        let gone = account.gone.listed.iter().map(|loss| match loss {
            Loss::Part { name, .. } => name.clone(),
            other => format!("{other:?}"),
        });
        same_items("gone", blocks, gone);
        assert!(account.assumed.is_empty(), "{:?}", account.assumed);
        assert!(account.mended.is_empty(), "{:?}", account.mended);
    }

    fn assert_rsav(&self, file: &[u8], account: &Account) {
        let found = reload::decode(file).expect("an RSAV file that cannot be read");
        same_tree("the RSAV file", &self.tree, &found);

        let faults = reference::rsav::faults(&self.tree);
        let mut broken: BTreeSet<_> = faults.iter().map(|fault| fault.rule).collect();
        broken.retain(|id| rule(id).severity > Severity::Note);
        let warnings = account.warnings.iter().map(|warning| warning.rule.id);
        assert_eq!(broken, warnings.collect(), "the warnings");
    }
}
