use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Error, convert, sav, schema};

use super::{check, slot, with_choices};
use crate::generate::{self, LegacyGame};

/// A legacy slot keeps its state on the way through a slot to RSAV, and both conform.
pub fn convert(data: &[u8]) {
    with_choices(data, |u| {
        let game = generate::legacy_game(u)?;
        let legacy = sav::slots(&game.bytes).next().unwrap();
        let converted = convert::from_legacy(legacy).unwrap();
        let gold = converted
            .save
            .tree
            .root()
            .child("state")
            .and_then(|state| state.child("gold"));
        assert_eq!(converted.origin(gold.unwrap().id()), Some(9));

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
        let (save, left_behind) = convert::to_rsav(slot).unwrap();
        assert!(left_behind.is_empty());
        let bytes = save.encode().unwrap();
        // The generator puts any word in the stock and the equipment, which is rightly suspect.
        for findings in [in_slot, check(&rsav::FORMAT, &bytes)] {
            let allowed = [
                &schema::rules::UNUSUAL_VALUE,
                &schema::rules::OBSOLETE_NODE,
                &schema::rules::HERO_DEFAULT,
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

fn assert_state(save: &Save, game: &LegacyGame) {
    assert_eq!((save.map(), save.gold()), (game.map, game.gold));
    let heroes = save.party().map(|hero| {
        (
            hero.slot(),
            (
                hero.id(),
                hero.name().to_vec(),
                hero.level(),
                hero.experience().0,
            ),
        )
    });
    assert_eq!(Vec::from_iter(heroes), Vec::from_iter(game.heroes.clone()));
    let inventory = save
        .inventory()
        .map(|item| (item.slot, (item.id, item.count)));
    assert_eq!(
        Vec::from_iter(inventory),
        Vec::from_iter(game.inventory.clone())
    );
    assert_eq!(save.globals(), game.globals);
    let bits = save
        .tags()
        .chain(save.onetime_flags().map(|flag| flag + 1000));
    assert_eq!(Vec::from_iter(bits), Vec::from_iter(game.bits.clone()));
    assert_eq!(save.vehicle().map(|vehicle| vehicle.npc), game.riding);
}
