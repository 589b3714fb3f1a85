//! Whether a save is of this game at all. Nothing in it says so, but its heroes give evidence.

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;
use savecheck_codec::rsav::Hero;
use savecheck_codec::text::{excerpt, printable};

use super::context::Check;
use crate::game::Game;
use crate::rules;

/// A stat fits a hero's definition if it is off by no more than 1 and this share.
const TOLERANCE: f64 = 0.1;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    /// It counts the findings so far as evidence, so all of them must be of something missing.
    pub(super) fn other_game(&mut self) {
        let is_something_missing = !self.findings.is_empty();
        let games = [Some(self.game), self.old_game];
        let is_of_this_game = |hero| {
            games.into_iter().flatten().any(|game| {
                // Players rename heroes and authors remove things, so neither alone is enough.
                has_given_name(game, hero)
                    || has_given_stats(game, hero).unwrap_or(!is_something_missing)
            })
        };
        let Some(leader) = self.party.first().copied() else {
            return;
        };
        if self.party.iter().copied().any(is_of_this_game) {
            return;
        }
        let given = self.game.names().get(Entity::Hero, leader.id().into());
        let expected = printable(given.unwrap_or_default());
        let found = excerpt(leader.name().0);
        let message = format_args!(
            "expected \"{expected}\", found \"{found}\"; no hero has the game's name or stats"
        );
        let node = leader.node().at("name").unwrap_or(leader.node());
        self.report(&rules::OTHER_GAME, node, message);
    }
}

fn has_given_name<'a>(game: &Game, hero: Hero<'a, impl NodeView<'a>>) -> bool {
    let name = encoding_rs::mem::decode_latin1(hero.name().0);
    let given = game.names().get(Entity::Hero, hero.id().into());
    given.unwrap_or_default() == name.trim()
}

/// Whether half of the hero's stats are those of its level. `None` if the game defines none.
fn has_given_stats<'a>(game: &Game, hero: Hero<'a, impl NodeView<'a>>) -> Option<bool> {
    let definition = game.heroes.get(&hero.id().into())?;
    let mut fits = Vec::new();
    for stat in hero.node().entries("stats/stat") {
        let growth = usize::try_from(stat.int()).ok();
        let growth = growth.and_then(|index| definition.stats.get(index));
        let Some(growth) = growth.filter(|growth| !growth.is_blank()) else {
            continue;
        };
        let expected = growth.at_level(hero.level());
        let saved = stat.at("base").or(stat.at("max"));
        let saved = f64::from(saved.map_or(0, |saved| saved.int()));
        fits.push((saved - expected).abs() <= 1.0 + TOLERANCE * expected.abs());
    }
    let fitting = fits.iter().filter(|&&fits| fits).count();
    (!fits.is_empty()).then_some(2 * fitting >= fits.len())
}
