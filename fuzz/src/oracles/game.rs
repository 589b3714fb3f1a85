use std::sync::LazyLock;

use arbitrary::Unstructured;
use savecheck_codec::Entity;
use savecheck_codec::slot::Slot;
use savecheck_game::{Comparison, Error, Game, Names};

use super::{assert_well_formed, rule};
use crate::generate::{self, GamePlan};

/// Any bytes as a game: saves can be checked against it, and it has not changed from itself.
pub fn game(data: &[u8]) {
    static OLD: LazyLock<Game> =
        LazyLock::new(|| Game::from_bytes(GamePlan::default().build()).unwrap());
    let Ok(game) = Game::from_bytes(data.to_vec()) else {
        return;
    };
    let Ok(fingerprints) = game.fingerprints() else {
        return;
    };
    let choices = generate::noise(data.len() as u64, 200);
    let save = generate::save(&mut Unstructured::new(&choices)).unwrap();
    let bytes = save.encode().unwrap();
    let comparison = Comparison {
        game: Some(&game),
        old_game: Some(&OLD),
        ..Comparison::default()
    };
    let findings = match comparison.check_rsav(&bytes) {
        // Pictures and achievements are first read for a save that has them.
        Err(Error::Damaged(_)) => return,
        result => result.unwrap(),
    };
    assert_well_formed(&findings, |_| bytes.len());

    let mut slot = Slot::new(save);
    slot.record_fingerprints(fingerprints);
    let files = slot.encode().unwrap();
    let findings = Comparison {
        game: Some(&game),
        ..Comparison::default()
    }
    .check_slot(&files)
    .unwrap();
    assert_well_formed(&findings, |lump| files[lump.unwrap()].len());
    assert_eq!(
        findings.total(rule("game/spells-changed")) + findings.total(rule("game/map-changed")),
        0
    );
}

/// Any bytes as a `.hsi` file or a script: its line ends and a byte-order mark make no difference.
pub fn names(data: &[u8]) {
    let result = Names::parse(data);
    match &result {
        Ok(names) => assert!(
            names
                .all(Entity::Global)
                .all(|(id, _)| (0..=50_000).contains(&id))
        ),
        Err(error) => assert!(
            matches!(error, Error::Script { line, .. } if *line <= data.len())
                && !error.to_string().contains(char::is_control)
        ),
    }
    if let Some(text) = str::from_utf8(data)
        .ok()
        .filter(|text| !text.starts_with('\u{feff}'))
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in [windows.as_bytes(), &utf16] {
            assert_eq!(Names::parse(variant).ok().as_ref(), result.as_ref().ok());
        }
    }
}
