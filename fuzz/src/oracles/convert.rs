use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Error, Findings, convert, sav};

use super::{check, rule, slot, with_choices};
use crate::generate::{self, LegacyGame};

/// A legacy slot keeps its state on the way through a slot to RSAV, and both conform.
pub fn convert(data: &[u8]) {
    with_choices(data, |u| {
        let game = generate::legacy_game(u)?;
        let legacy = sav::slots(&game.bytes).next().unwrap();
        let converted = convert::from_legacy(legacy).unwrap();
        assert_gold_is_located(&converted, legacy);

        let files = Slot::new(converted.save).encode().unwrap();
        let in_slot = slot::check(&files);
        let mut slot = Slot::decode(&files).unwrap();
        if game.riding.is_some() {
            assert!(matches!(
                convert::to_rsav(slot.clone()),
                Err(Error::VehicleUnknown)
            ));
            slot.save.set("vehicle/id", 2).unwrap();
        }
        let save = convert::to_rsav(slot).unwrap();
        let bytes = save.encode().unwrap();
        // The generator puts any word in the stock and the equipment, which is rightly suspect.
        for findings in [in_slot, check(&rsav::FORMAT, &bytes)] {
            let allowed = [
                rule("schema/unusual-value"),
                rule("schema/obsolete-node"),
                rule("schema/hero-default"),
            ];
            assert!(
                findings.counts().all(|(rule, _)| allowed.contains(&rule)),
                "{findings:#?}"
            );
        }
        assert_state(&Save::decode(&bytes).unwrap(), &game);
        Ok(())
    });
}

/// A finding about the converted gold points at word 9, where a legacy slot has it.
fn assert_gold_is_located(converted: &convert::Converted, legacy: sav::LegacySlot<'_>) {
    let gold = converted.save.root().at("state/gold").unwrap();
    let mut findings = Findings::default();
    findings.add(rule("schema/out-of-range"), 0..0, "", "planted");
    let finding = findings.iter_mut().next().unwrap();
    converted.locate(legacy, Some(gold.node.id()), finding);
    assert_eq!(finding.span.offset, 2 * 9);
}

fn assert_state(save: &Save, game: &LegacyGame) {
    assert_eq!(i64::from(save.location().map), game.map);
    assert_eq!(i64::from(save.gold()), game.gold);

    let heroes = save.party().map(|hero| {
        let name = hero.name().0.to_vec();
        let earned = hero.experience().earned;
        let values = (hero.id().into(), name, hero.level().into(), earned.into());
        (i64::from(hero.slot()), values)
    });
    assert_eq!(Vec::from_iter(heroes), Vec::from_iter(game.heroes.clone()));

    let inventory = save.inventory().map(|entry| {
        let stack = (entry.item.into(), entry.count.into());
        (i64::from(entry.slot), stack)
    });
    assert_eq!(
        Vec::from_iter(inventory),
        Vec::from_iter(game.inventory.clone())
    );

    let globals = save.globals().into_iter();
    let globals = globals.map(|(id, value)| (i64::from(id), i64::from(value)));
    assert_eq!(
        Vec::from_iter(globals),
        Vec::from_iter(game.globals.clone())
    );

    let tags = save.tags().map(|tag| tag.0 as usize);
    let flags = save.onetime_flags().map(|flag| flag.0 as usize + 1000);
    assert_eq!(
        Vec::from_iter(tags.chain(flags)),
        Vec::from_iter(game.bits.clone())
    );

    let riding = save.vehicle().map(|vehicle| i64::from(vehicle.npc));
    assert_eq!(riding, game.riding);
}
