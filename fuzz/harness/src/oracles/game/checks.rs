//! The checks of a save against its game, against a plain reference.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{Interpreter, MapKey, MapOwner, MapPart, MapState, Slot};
use savecheck_codec::{Contents, Files, Findings, Rule, sav};
use savecheck_game::{Comparison, Game, Names};

use super::placed::{Placed, assert_exactly, node_bytes};
use super::release::{Release, SaveFile, SlotParts, Trial};
use super::update::assert_changes;
use super::{ENTITIES, fingerprints_of};
use crate::expect::same_items;
use crate::generate::game::legacy;
use crate::oracles::promises::assert_well_formed;
use crate::plain;
use crate::reference::game::{self as reference, Finding, Kind, SlotExtras, Sources};
use crate::reference::paths::{Located, locate};
use crate::reference::state::State;
use crate::reference::table::RSAV;
use crate::reference::{Node, Value, reload};

/// The names that the user gives: those of each kind's first few ids.
static USER_NAMES: LazyLock<(reference::Names, Names)> = LazyLock::new(|| {
    let mut names = reference::Names::new();
    let mut script = String::new();
    for (kind, _) in ENTITIES
        .into_iter()
        .filter(|(kind, _)| ![Kind::Global, Kind::Script, Kind::Vehicle, Kind::Stat].contains(kind))
    {
        for id in [1, 2, 3, 1000] {
            let value = if kind == Kind::Attack { id + 1 } else { id };
            script += &format!("define constant ({value}, {kind}:Given {id})\n");
            names.insert((kind, id), format!("Given {id}"));
        }
    }
    (names, Names::parse(script.as_bytes()).unwrap())
});

/// Each save gets the findings that the reference gives, each at its place, and no others.
pub fn game_checks(case: &Release) {
    let mut updated = case.old_game.clone();
    for change in &case.changes {
        change.clone().apply(&mut updated);
    }
    let game = Game::from_bytes(updated.file()).unwrap();
    let old_game = Game::from_bytes(case.old_game.file()).unwrap();
    assert_changes([&old_game, &game], [&case.old_game.plan, &updated.plan]);
    let no_names = reference::Names::new();
    for trial in &case.saves {
        let comparison = Comparison {
            game: trial.gives_game.then_some(&game),
            old_game: trial.gives_old_game.then_some(&old_game),
            version: trial.version,
            names: trial.gives_names.then_some(&USER_NAMES.1),
        };
        let mut sources = Sources {
            game: &updated.plan,
            old_game: trial.gives_old_game.then_some(&case.old_game.plan),
            recorded_game: None,
            names: if trial.gives_names {
                &USER_NAMES.0
            } else {
                &no_names
            },
        };
        match &trial.file {
            SaveFile::Rsav => trial.as_rsav(comparison, sources),
            SaveFile::Slot(parts) => {
                sources.recorded_game = parts.has_fingerprints.then_some(&case.old_game.plan);
                trial.as_slot(parts, comparison, sources);
            }
            SaveFile::Legacy { in_use } => trial.as_legacy(in_use, comparison, sources),
        }
        trial.assert_vehicle(&game, &updated.plan);
    }
}

/// The operation `check` gives a save's own findings and those against its game, in order.
fn assert_joined(save: &Contents, comparison: Comparison<'_>, against_game: &Findings) {
    let joined = savecheck_ops::check::check(save, &comparison).unwrap();
    let own = save.check();
    let sorted = |counts: &mut dyn Iterator<Item = (&'static Rule, usize)>| {
        BTreeMap::from_iter(counts.map(|(rule, count)| (rule.id, count)))
    };
    let expected = sorted(&mut own.counts().chain(against_game.counts()));
    same_items("the findings", expected, sorted(&mut joined.counts()));
    assert!(joined.iter().is_sorted_by_key(|one| one.span.offset));
}

fn save_of(tree: &Node) -> Save {
    Save::decode_lenient(&reload::encode(tree)).unwrap()
}

impl Trial {
    fn assert_vehicle(&self, game: &Game, plan: &reference::Blueprint) {
        // Nothing else counts, and a small save is quick to read.
        let mut tree = self.tree.clone();
        let sections = ["state", "tags", "onetime", "vehicle"];
        tree.children
            .retain(|section| sections.iter().any(|name| section.is(name)));
        let found = game.vehicle_of(&save_of(&tree)).unwrap();
        let expected = reference::vehicle_of(plan, &State::of(&tree));
        assert_eq!(found.map(|id| i64::from(id.0)), expected, "the vehicle");
    }

    /// The reference's findings, each with its node if it has one.
    fn expected<'a>(
        &'a self,
        extras: &SlotExtras,
        sources: Sources<'a>,
    ) -> Vec<(Placed, Option<Located<'a>>)> {
        if !self.gives_game {
            return Vec::new();
        }
        let located = LazyLock::new(|| locate(&self.tree, Some(&RSAV)));
        let with_node = |Finding {
                             rule,
                             node,
                             mentions,
                         }| {
            let node =
                node.and_then(|node| located.iter().find(|one| std::ptr::eq(one.node, node)));
            (Placed::nowhere(rule, mentions), node.cloned())
        };
        reference::findings(&self.tree, extras, sources)
            .into_iter()
            .map(with_node)
            .collect()
    }

    /// The note for a save that has no version of the game, if one was given.
    fn no_version(&self) -> Option<Placed> {
        Some(Placed::nowhere(
            "game/no-version",
            vec![self.version?.to_string()],
        ))
    }

    fn as_rsav(&self, comparison: Comparison<'_>, sources: Sources<'_>) {
        let file = reload::encode(&self.tree);
        if self.is_cut {
            let findings = comparison.check_rsav(&file[..file.len() / 2]).unwrap();
            return assert_exactly(&findings, Vec::new(), false);
        }
        let nodes = LazyLock::new(|| node_bytes(&file));
        let mut expected = Vec::from_iter(self.no_version());
        for (mut finding, node) in self.expected(&SlotExtras::default(), sources) {
            if let Some(node) = node {
                finding.move_to(&node.path, &nodes);
            }
            expected.push(finding);
        }
        let findings = comparison.check_rsav(&file).unwrap();
        assert_well_formed(&findings, |_| file.len());
        assert_exactly(&findings, expected, true);
        let save = Contents::new(&rsav::FORMAT, file.clone());
        assert_joined(&save, comparison, &findings);
    }

    fn as_slot(&self, parts: &SlotParts, comparison: Comparison<'_>, sources: Sources<'_>) {
        let spell = |name: &str| {
            if parts.has_upper_case_names {
                name.to_uppercase()
            } else {
                name.to_owned()
            }
        };
        let files = parts
            .encode(save_of(&self.tree), sources.recorded_game)
            .into_iter();
        let mut files: Files = files.map(|(name, data)| (spell(&name), data)).collect();
        if self.is_cut {
            files.get_mut(&spell("heroes.bin")).unwrap().pop();
            return assert_exactly(&comparison.check_slot(&files).unwrap(), Vec::new(), false);
        }
        // What is about no node is put in the manifest.
        let in_manifest = |finding| Placed {
            lump: Some(spell("manifest.bin")),
            ..finding
        };
        let mut nodes_by_lump = BTreeMap::new();
        let mut expected = Vec::new();
        for (finding, node) in self.expected(&parts.extras, sources) {
            let mut finding = in_manifest(finding);
            if let Some(node) = node {
                let lump = spell(node.row.expect("a known node").lump);
                let nodes = nodes_by_lump.entry(lump.clone());
                finding.move_to(
                    &node.path,
                    nodes.or_insert_with(|| node_bytes(&files[&lump])),
                );
                finding.lump = Some(lump);
            }
            expected.push(finding);
        }
        match (parts.version, self.version) {
            (None, _) => expected.extend(self.no_version().map(in_manifest)),
            (Some(saved), Some(given)) if saved != given => expected.push(Placed {
                lump: Some(spell("version.bin")),
                bytes: 0..4,
                ..Placed::nowhere(
                    "game/version-differs",
                    vec![given.to_string(), saved.to_string()],
                )
            }),
            _ => {}
        }
        let findings = comparison.check_slot(&files).unwrap();
        assert_well_formed(&findings, |lump| files[lump.unwrap()].len());
        assert_exactly(&findings, expected, true);
    }

    fn as_legacy(&self, in_use: &[bool], comparison: Comparison<'_>, sources: Sources<'_>) {
        let mut file = legacy::slot(&self.tree).repeat(in_use.len());
        let mut expected = Vec::from_iter(self.no_version());
        for (slot, &is_in_use) in in_use.iter().enumerate() {
            let start = slot * legacy::SLOT_BYTES;
            if !is_in_use {
                file[start] = 0;
            } else if self.is_cut && slot == in_use.len() - 1 {
                file.truncate(start + legacy::SLOT_BYTES / 2);
            } else {
                for (mut finding, node) in self.expected(&SlotExtras::default(), sources) {
                    let Some(node) = node else {
                        // What is about no node is at the slot's first word.
                        finding.bytes = start..start + 2;
                        finding.field = format!("slot[{slot}]/version");
                        expected.push(finding);
                        continue;
                    };
                    let cell = legacy::cell(&node.path).expect(finding.rule);
                    finding.bytes = start + 2 * cell.word..start + 2 * (cell.word + cell.words);
                    finding.field = format!("slot[{slot}]/{}", cell.field);
                    expected.push(finding);
                }
            }
        }
        let findings = comparison.check_sav(&file).unwrap();
        assert_well_formed(&findings, |_| file.len());
        assert_exactly(&findings, expected, !self.is_cut);
        assert_joined(&Contents::new(&sav::FORMAT, file), comparison, &findings);
    }
}

impl SlotParts {
    fn encode(&self, save: Save, recorded_game: Option<&reference::Blueprint>) -> Files {
        let mut slot = Slot::new(save);
        slot.game_version = self.version;
        for &map in &self.extras.maps {
            let part = MapPart::Settings;
            let key = MapKey {
                owner: MapOwner::Map(map as u16),
                part,
            };
            slot.maps
                .insert(key, MapState::from_temporary(part, &[0; 80]).unwrap());
        }
        let mut threads = Node::new("scrinterpret", Value::Null);
        for (key, &script) in (0..).zip(&self.extras.scripts) {
            threads
                .add("thread", key)
                .add("frame", 0)
                .add("script", script);
        }
        slot.interpreter = Some(Interpreter {
            tree: plain::to_tree(&threads),
        });
        if let Some(game) = recorded_game {
            slot.record_fingerprints(&fingerprints_of(game));
        }
        slot.encode().unwrap()
    }
}
