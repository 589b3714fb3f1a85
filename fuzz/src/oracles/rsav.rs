use std::hint::black_box;

use arbitrary::{Result, Unstructured};

use savecheck_codec::reload::{self, NodeId, Tree, TreeNode};
use savecheck_codec::rsav::{self, SCHEMA, Save, Stat};
use savecheck_codec::schema::{Kind, Place, Presence};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Part, Path, Rule, Value};

use super::reload::has_plain_layout;
use super::{assert_conforms, assert_only, check, is_sound, reassemble_file, rule, with_choices};
use crate::generate;

/// Any bytes as an RSAV save: what is accepted encodes back, and survives a slot byte for byte.
pub fn rsav_bytes(data: &[u8]) {
    let findings = check(&rsav::FORMAT, data);
    let reassembled = reassemble_file(&rsav::FORMAT, data);
    assert_eq!(Save::decode(data).is_ok(), is_sound(&findings));
    let Ok(save) = Save::decode(data) else { return };
    let encoded = save.encode().unwrap();
    assert!(!has_plain_layout(&findings) || encoded == data);
    assert_eq!(reassembled.as_ref(), Some(&encoded));
    assert_eq!(Save::decode(&encoded).unwrap(), save);
    read_everything(&save);

    // A slot does not keep a wrong name for the root.
    let has_right_root = save.tree.root().is(SCHEMA.root_name);
    let slot = Slot::decode(&Slot::new(save).encode().unwrap()).unwrap();
    assert!(!has_right_root || slot.save.encode().unwrap() == encoded);
}

/// Typed access works on any save that has no error, and stays within the schema's ranges.
pub(super) fn read_everything(save: &Save) {
    assert!(save.location().map.0 >= 0);
    assert!(!save.play_time().to_string().is_empty());
    // The typed values are cut to their types, so the stored ones are held to the ranges.
    if let Some(gold) = save.root().at("state/gold") {
        assert!(i32::try_from(gold.node.int()).is_ok());
    }
    let mut walkers = save.root().entries("state/caterpillar/hero");
    if let Some(leader) = walkers.find(|walker| walker.int() == 0) {
        let direction = leader.int_at("d");
        assert!(direction == -1 || direction == save.location().facing as i32);
    }
    for hero in save.party() {
        assert!(hero.slot() <= 40);
        assert!(hero.id().0 >= 0);
        assert!(hero.node().node.is("slot"));
        assert!(hero.node().entries("stats/stat").count() <= 12);
        assert!(hero.equipment().count() <= 5);
        assert!(hero.spells().count() <= 96);
        black_box((hero.name(), hero.level(), hero.experience()));
        black_box((hero.is_locked(), hero.stat(Stat::ExtraHits)));
    }
    assert!(save.inventory().count() <= 600);
    assert!(save.strings().len() <= 256);
    for map in save.root().entries("maps/map") {
        assert!(map.entries("npcs/npc").count() <= 300);
    }
    for shop in save.root().entries("shops/shop") {
        assert!(shop.entries("slots/slot").all(|entry| entry.int() < 50));
    }
    assert!(save.tags().all(|tag| tag.0 >= 2));
    assert!(save.onetime_flags().all(|flag| flag.0 >= 2));
    for (id, value) in save.globals() {
        assert!(id.0 <= 50_000);
        assert_ne!(value, 0);
    }
    black_box((save.vehicle(), save.version()));
}

/// A save generated from the schema conforms and round-trips, and a planted fault is reported.
pub fn rsav_values(data: &[u8]) {
    with_choices(data, |u| {
        let choices: [u8; 6] = u.arbitrary()?;
        let mut save = generate::save(u)?;
        let bytes = save.encode().unwrap();
        assert_conforms(&check(&rsav::FORMAT, &bytes));
        assert_eq!(Save::decode(&bytes).unwrap(), save);
        read_everything(&save);
        assert_paths_lead_back(&save, &bytes, choices[0].into());

        if let Some((rule, node)) = plant(&mut Unstructured::new(&choices), &mut save.tree)? {
            let index = save
                .tree
                .root()
                .descendants()
                .position(|other| other.id() == node)
                .unwrap();
            let bytes = save.encode().unwrap();
            let span = reload::decode(&bytes)
                .value
                .nodes()
                .nth(index)
                .unwrap()
                .span()
                .range();
            assert_only(
                &check(&rsav::FORMAT, &bytes),
                rule,
                span.start..=span.end - 1,
            );
        }
        Ok(())
    });
}

/// A field's path finds its node, and an empty save can be given the same path.
fn assert_paths_lead_back(save: &Save, bytes: &[u8], every: usize) {
    let mut count = 0;
    Part::new(&rsav::FORMAT, bytes).fields(&mut |field| {
        count += 1;
        if field.depth > 0 && count % (every + 8) == 0 {
            let path: Path = field.path.parse().unwrap();
            let found = save.root().find(&path).unwrap().unwrap();
            assert_eq!(found.node.value(), field.value);
            assert!(SCHEMA.place_of(&path).is_some());

            let mut fresh = Save::globals_only();
            let is_first = path.steps.iter().all(|step| step.nth.unwrap_or(1) == 1);
            assert_eq!(fresh.set(field.path, field.value).is_ok(), is_first);
            assert_eq!(fresh.root().find(&path).unwrap().is_some(), is_first);
        }
    });
}

fn place_of(node: TreeNode<'_>) -> Option<Place> {
    node.parent().map_or(Some(SCHEMA.root()), |parent| {
        place_of(parent)?.child(node.name())
    })
}

/// Breaks one rule at one node, and says which, unless the chosen pair does not go together.
fn plant(u: &mut Unstructured<'_>, tree: &mut Tree) -> Result<Option<(&'static Rule, NodeId)>> {
    let nodes: Vec<_> = tree
        .root()
        .descendants()
        .skip(1)
        .map(TreeNode::id)
        .collect();
    let id = *u.choose(&nodes)?;
    let original = tree.clone();
    let node = original.node(id);
    let row = place_of(node).unwrap().row();
    let parent = node.parent().unwrap().id();
    let is_int = matches!(row.kind, Kind::Int | Kind::Key) && row.name() != "ver";
    // A copy goes last, and a section that comes after this one breaks a second rule.
    let follows_achievements = original.node(parent).child("achievements").is_some();
    let unless_unused = |id| {
        rule(if row.unused {
            "schema/unused-value"
        } else {
            id
        })
    };
    Ok(match u.int_in_range(0..=4)? {
        0 if is_int && node.children().next().is_none() && !row.list => {
            tree.set_value(id, Value::Float(1.5));
            Some((unless_unused("schema/wrong-type"), id))
        }
        1 if is_int && node.children().next().is_none() && !row.list => {
            tree.set_value(
                id,
                *u.choose(&[row.range.start() - 2, row.range.end() + 1])?,
            );
            Some((unless_unused("schema/out-of-range"), id))
        }
        2 if place_of(node).unwrap().child(b"mystery").is_none() && !row.open => {
            Some((rule("schema/unknown-node"), tree.append(id, "mystery", 1)))
        }
        3 if !row.list && !row.path.starts_with("slices/") && !follows_achievements => {
            Some((rule("schema/repeated-node"), tree.append_copy(parent, node)))
        }
        4 if matches!(row.presence, Presence::Essential | Presence::Always) => {
            tree.remove(id);
            let essential = row.presence == Presence::Essential;
            Some((
                if essential {
                    rule("schema/missing-section")
                } else {
                    rule("schema/missing-node")
                },
                parent,
            ))
        }
        _ => None,
    })
}
