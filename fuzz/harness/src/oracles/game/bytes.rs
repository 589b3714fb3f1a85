//! Any bytes as a game or as a script.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use savecheck_codec::Entity;
use savecheck_game::{Comparison, Game, Names};

use super::Refusal;
use super::names::{game_with_source, line_of_mistake};
use crate::expect::same_items;
use crate::generate::game::{SaveFormat, StoredGame, save_for};
use crate::generate::noise;
use crate::generate::script::{Encoding, Script, ScriptFile};
use crate::oracles::promises::{assert_well_formed, rule, within_budget};
use crate::reference::game::container::{pack, unpack};
use crate::reference::reload;
use crate::{MOST_CHOICES, case_from, seeds};

/// Generated games, without the bulk of their large lumps.
pub(super) fn game_seeds() -> Vec<Vec<u8>> {
    const LONGEST_LUMP: usize = 250;
    let seed = |choices: Vec<u8>| {
        let game: StoredGame = case_from(&choices);
        let mut lumps = game.lumps();
        for (name, data) in &mut lumps {
            if !data.starts_with(b"RELD") && !name.ends_with(".hsp") {
                data.truncate(LONGEST_LUMP);
            }
        }
        game.editor.pack(&lumps)
    };
    seeds::choices().into_iter().map(seed).collect()
}

pub(super) fn script_seeds() -> Vec<Vec<u8>> {
    let seed = |choices: Vec<u8>| {
        Script::of(&mut Unstructured::new(&choices), 1)
            .unwrap()
            .files[0]
            .bytes()
    };
    seeds::choices().into_iter().map(seed).collect()
}

/// A few saves, each of which was made for another game.
static SAVES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let save = |seed| {
        let choices = noise(seed, MOST_CHOICES);
        let mut u = Unstructured::new(&choices);
        let game: StoredGame = u.arbitrary().unwrap();
        reload::encode(&save_for(&mut u, &game.plan, SaveFormat::Rsav).unwrap())
    };
    (0..8).map(save).collect()
});

/// Any bytes as a game: only a sound container is read, within its memory, and a save can be checked
/// against it. The letter case of its lumps' names makes no difference.
pub fn game(data: &[u8]) {
    let result = within_budget(data.len(), || Game::from_bytes(data.to_vec()));
    let refusal = Refusal::of(&result);
    let lumps = match unpack(data) {
        Ok(lumps) => lumps,
        Err(0) => return assert_eq!(refusal, Some(Refusal::NotAGame), "{result:?}"),
        Err(_) => return assert_eq!(refusal, Some(Refusal::Damaged), "{result:?}"),
    };
    let twin = Game::from_bytes(pack(
        lumps
            .iter()
            .map(|(name, data)| (name.to_ascii_lowercase(), data)),
    ));
    assert_eq!(Refusal::of(&twin), refusal, "with names in lower case");
    let (Ok(game), Ok(twin)) = (result, twin) else {
        return;
    };
    assert_eq!(game.names(), twin.names());
    let fingerprints = within_budget(data.len(), || game.fingerprints());
    if Refusal::of(&fingerprints).is_some() {
        return;
    }
    same_items(
        "the fingerprints",
        fingerprints.unwrap(),
        twin.fingerprints().unwrap(),
    );

    let save = &SAVES[data.len() % SAVES.len()];
    let comparison = Comparison {
        game: Some(&game),
        old_game: Some(&twin),
        ..Comparison::default()
    };
    let result = within_budget(data.len() + save.len(), || comparison.check_rsav(save));
    // Pictures and achievements are first read for a save that has them, and may be damaged.
    if let Some(refusal) = Refusal::of(&result) {
        return assert_eq!(refusal, Refusal::Damaged);
    }
    let findings = result.unwrap();
    assert_well_formed(&findings, |_| save.len());
    for id in ["game/spells-changed", "game/map-changed", "game/id-reused"] {
        assert_eq!(
            findings.total(rule(id)),
            0,
            "{id} between a game and itself"
        );
    }
}

/// Any bytes as a `.hsi` file or a script: it is read within its memory, and gives the same names
/// in a game, with other line ends and in another encoding.
pub fn names(data: &[u8]) {
    let result = within_budget(data.len(), || Names::parse(data));
    let line = line_of_mistake(&result);
    assert!(
        line.is_none_or(|line| (1..=data.len()).contains(&line)),
        "a mistake on line {line:?}"
    );
    if let Ok(names) = &result {
        let game = game_with_source(&[data.to_vec()]).unwrap();
        same_items(
            "the globals",
            names.all(Entity::Global),
            game.names().all(Entity::Global),
        );
        for (id, _) in names.all(Entity::Global) {
            assert!((0..=50_000).contains(&id), "global {id}");
            assert!(
                !names
                    .label(Entity::Global, id)
                    .to_string()
                    .contains(char::is_control)
            );
        }
    }
    let Some(text) = str::from_utf8(data)
        .ok()
        .filter(|text| !text.starts_with('\u{feff}'))
    else {
        return;
    };
    for encoding in [Encoding::MarkedUtf8, Encoding::Utf16Little] {
        let variant = ScriptFile {
            text: text.into(),
            line_end: "\r\n",
            encoding,
        };
        let other = Names::parse(&variant.bytes());
        assert_eq!(
            line_of_mistake(&other),
            line,
            "the mistake's line in {encoding:?}"
        );
        assert_eq!(other.ok().as_ref(), result.as_ref().ok(), "in {encoding:?}");
    }
}
