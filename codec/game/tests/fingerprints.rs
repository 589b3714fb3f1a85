//! Slots written by release 0.1.0 hold these fingerprints, so they must never change.

use std::path::Path;

use savecheck_codec::slot::Fingerprints;
use savecheck_codec::slot::Subject::{Hero, Map, MapLumps, Script, Shop};
use savecheck_difference::assert_same_debug;
use savecheck_game::Game;

fn fingerprints_of(name: &str) -> Fingerprints {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/games");
    let game = Game::open(&games.join(name)).unwrap();
    let mut all = game.fingerprints().unwrap().clone();
    // That release had the other kind for maps.
    all.retain(|&(subject, _), _| subject != Map);
    all
}

#[test]
fn the_old_game_keeps_its_fingerprints() {
    let pinned = Fingerprints::from([
        ((Shop, 0), 0xfc9b870570a0c0d4),
        ((Shop, 1), 0x0a2b53a4d03e3d27),
        ((Hero, 0), 0x2ec5d613510f99a7),
        ((Hero, 1), 0x2ec5d613510f99a7),
        ((Hero, 2), 0x2ec5d613510f99a7),
        ((MapLumps, 0), 0x19b573864f503199),
        ((MapLumps, 1), 0xef27388ee2bb029a),
        ((Script, 32764), 0x0aa4a7fce3274a66),
        ((Script, 32765), 0x1f709a61aeee3071),
        ((Script, 32766), 0x6755e65b487099fe),
    ]);
    assert_same_debug!(fingerprints_of("old.rpg"), pinned);
}

#[test]
fn the_new_game_keeps_its_fingerprints() {
    let pinned = Fingerprints::from([
        ((Shop, 0), 0x02a42008bf1e89e2),
        ((Hero, 0), 0xd2e0863447b45010),
        ((Hero, 1), 0x2ec5d613510f99a7),
        ((MapLumps, 0), 0xe3bd3cd8cce13b6d),
        ((Script, 32765), 0x1f709a61aeee3071),
        ((Script, 32766), 0x7681e38b2de7c582),
    ]);
    assert_same_debug!(fingerprints_of("new.rpg"), pinned);
}
