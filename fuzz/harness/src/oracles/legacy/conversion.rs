//! A slot's conversion, against the plan that it was written from and against its words.

use arbitrary::{Arbitrary, Result as Choice, Unstructured};
use savecheck_codec::Findings;
use savecheck_codec::convert::{self, Converted};
use savecheck_codec::sav::{self, LegacySlot};

use super::refusal::{self, Refusal, same_verdict};
use crate::expect::{same_items, same_tree};
use crate::generate::edges::list;
use crate::generate::{AnyLegacyFile, LegacyPlan, legacy_word};
use crate::oracles::promises::rule;
use crate::plain;
use crate::reference::sav::{Conversion, Element, Kind, Misfits, Slot, Sourced, at};
use crate::reference::state::State;
use crate::reference::{self, Node};

/// A game of any era has no error, and converts to the state that was put into it.
pub fn keeps_its_plan(plan: &LegacyPlan) {
    let file = plan.bytes();
    let converted = convert::from_legacy(sav::slots(&file).next().unwrap()).unwrap();
    let slot = reference::sav::slots(&file)[0];
    let expected = reference::sav::convert(slot, Misfits::Replaced);
    let state = State::of(&assert_converted(&expected, &converted));

    assert_eq!(plan.map, i64::from(state.map), "the map");
    assert_eq!(plan.gold, i64::from(state.gold), "the gold");
    let riding = state.vehicle.map(|vehicle| vehicle.npc.into());
    assert_eq!(plan.riding, riding, "the vehicle's NPC");

    let planned = plan.heroes.iter().map(|(&place, hero)| {
        let numbers = [hero.id, hero.level, hero.experience, hero.experience_needed];
        (place, hero.name_bytes(), numbers)
    });
    let heroes = state.heroes.into_iter().map(|(place, hero)| {
        let numbers = [hero.id, hero.level, hero.experience, hero.experience_needed];
        (place as usize, hero.name, numbers.map(i64::from))
    });
    same_items("the heroes", planned, heroes);

    let stacks = state.inventory.into_iter();
    let stacks = stacks.map(|(place, stack)| (place as usize, stack.map(i64::from)));
    same_items("the inventory", plan.inventory.clone(), stacks);

    let globals = state.globals.into_iter();
    let globals = globals.map(|(id, value)| (id as usize, value.into()));
    same_items("the globals", plan.globals.clone(), globals);

    let tags = state.tags.into_iter().map(|tag| tag as usize);
    let flags = state.onetime_flags.into_iter();
    let flags = flags.map(|flag| at::FIRST_ONETIME_BIT + flag as usize);
    same_items("the bits", plan.bits.clone(), tags.chain(flags));
}

/// Returns the tree.
#[track_caller]
fn assert_converted(expected: &Conversion, found: &Converted) -> Node {
    let tree = plain::tree(&found.save.tree);
    same_tree("the conversion", &expected.tree.to_node(), &tree);
    assert_eq!(expected.left_behind, found.left_behind, "left behind");
    tree
}

/// One slot of any file, and how to convert it.
#[derive(Debug)]
pub struct SlotOfFile {
    way: Way,
    number: usize,
    /// A finding about the node that is nearest to each of these words is to be located.
    words: Vec<usize>,
    file: AnyLegacyFile,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Way {
    Strict,
    Lenient,
    OnlyGlobals,
}

impl Arbitrary<'_> for SlotOfFile {
    fn arbitrary(u: &mut Unstructured<'_>) -> Choice<Self> {
        let way = u.arbitrary()?;
        let file: AnyLegacyFile = u.arbitrary()?;
        let party = file.party();
        Ok(Self {
            way,
            number: file.slot_number(u)?,
            words: list(u, 4, |u| legacy_word(u, &party))?,
            file,
        })
    }
}

/// Any slot is refused or converts to the tree of its words. What is left behind is named, and a
/// finding about a node points at the words that the node came from.
pub fn converts_every_field(case: &SlotOfFile) {
    let file = case.file.bytes();
    let mut slots = reference::sav::slots(&file)
        .into_iter()
        .zip(sav::slots(&file));
    let Some((slot, legacy)) = slots.nth(case.number) else {
        return;
    };
    let (expected, found) = match case.way {
        Way::Strict => (
            refusal::convert(slot, Misfits::Replaced),
            convert::from_legacy(legacy),
        ),
        // An unknown version is only a wrong value, but it leaves no game to read.
        Way::Lenient if slot.kind() == Kind::Unknown => (
            Err(Refusal::EmptySlot),
            convert::from_legacy_lenient(legacy),
        ),
        Way::Lenient => (
            refusal::convert(slot, Misfits::Kept),
            convert::from_legacy_lenient(legacy),
        ),
        Way::OnlyGlobals => (
            Ok(reference::sav::convert_globals(slot)),
            Ok(convert::globals_from_legacy(legacy)),
        ),
    };
    let Some((expected, found)) = same_verdict("the conversion", expected, found) else {
        return;
    };
    assert_converted(&expected, &found);
    for &word in &case.words {
        let route = expected.tree.nearest(word).unwrap_or_default();
        // A node's parent mostly has no word.
        for depth in route.len().saturating_sub(1)..=route.len() {
            assert_located(&expected.tree, &route[..depth], slot, &found, legacy);
        }
    }
}

/// A finding about a node that no one word stands for points at the slot's start.
fn assert_located(
    tree: &Sourced,
    route: &[usize],
    slot: Slot<'_>,
    converted: &Converted,
    legacy: LegacySlot<'_>,
) {
    let mut node = converted.save.tree.root();
    for &place in route {
        node = node.children().nth(place).unwrap();
    }
    let mut findings = Findings::default();
    findings.add(rule("schema/out-of-range"), 0..0, "", "");
    let finding = findings.iter_mut().next().unwrap();
    converted.locate(legacy, Some(node.id()), finding);

    let element = Element::holding(tree.descend(route).word.unwrap_or(0));
    let expected = (element.path(slot.number), slot.span(element.words));
    let found = (finding.field.clone(), finding.span.range());
    assert_eq!(expected, found, "the source of {}", tree.path(route).0);
}
