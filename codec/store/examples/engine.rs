//! What an engine does with a store: save with a hook, list, load after an update, and share.
//!
//! Run it with `cargo run -p savecheck-store --example engine`. It works in a temporary folder; a
//! real engine would call `Store::for_game`.

use savecheck_codec::GlobalId;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{GlobalNames, Slot};
use savecheck_store::{Decision, GameProfile, Store};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = tempfile::tempdir()?;
    let release = |version| GameProfile {
        version: Some(version),
        global_names: Some(GlobalNames::new([(GlobalId(1), "times saved")])),
        fingerprints: None,
    };

    let store = Store::in_settings(settings.path(), "wander")?
        .with_game(release(1))
        .before_save(|_, slot| {
            let id = GlobalId(1);
            let times = slot.save.globals().get(&id).copied().unwrap_or(0);
            match slot.export_globals(id..=id, [(id, times + 1)]) {
                Ok(()) => Decision::Save,
                Err(_) => Decision::Cancel,
            }
        });
    let mut state = Slot::new(Save::globals_only());
    state.save.set("state/gold", 120)?;
    store.save(0, &state)?;

    // Release 2 has made everything ten times dearer.
    let store = Store::in_settings(settings.path(), "wander")?
        .with_game(release(2))
        .on_load(|versions, slot| {
            if versions.saved < 2 {
                slot.save
                    .set("state/gold", slot.save.gold() * 10)
                    .expect("the schema has this path");
            }
        });
    for listing in store.list()? {
        println!(
            "slot {}: {} gold, {:?}",
            listing.number,
            listing.slot?.save.gold(),
            listing.versions
        );
    }
    let loaded = store.load(0)?.ok_or("slot 0 is empty")?;
    println!("loaded with {} gold", loaded.slot.save.gold());

    let seen_by_the_sequel = Store::in_settings(settings.path(), "wander")?.shared_globals(0)?;
    println!(
        "times saved: {:?}",
        seen_by_the_sequel
            .ok_or("slot 0 is empty")?
            .by_name("Times Saved")
    );
    Ok(())
}
