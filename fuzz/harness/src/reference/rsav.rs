//! The rules of an RSAV save, by the book.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::node::{Node, Value};
use super::paths::resolve;
use super::schema::{self, Fault, Reading, slice_type};
use super::table::{Presence, RSAV};

/// The types of slice that the engine knows.
pub const SLICE_TYPES: [&str; 14] = [
    "Container",
    "Special",
    "Root",
    "Rectangle",
    "Line",
    "Sprite",
    "Text",
    "Map",
    "Grid",
    "Ellipse",
    "Scroll",
    "Select",
    "Panel",
    "Layout",
];

/// Every rule that the tree breaks, in no order.
pub fn faults(root: &Node) -> Vec<Fault<'_>> {
    let mut rules = Rules {
        faults: Vec::new(),
        version: int_that_counts(root, "ver"),
        inventory_size: int_that_counts(root, "inventory/size").unwrap_or(0),
    };
    if !root.is("rsav") {
        let is_essential = |section: &Node| {
            let row = RSAV.child(RSAV.root(), &section.name);
            row.is_some_and(|row| row.presence == Presence::Essential)
        };
        if !root.children.iter().any(is_essential) {
            return vec![Fault::at("schema/wrong-root", root)];
        }
        rules.report("rsav/root-name", root);
    }
    let reading = Reading {
        version: rules.version,
        converts_numbers: true,
    };
    rules.faults.extend(schema::faults(root, &RSAV, reading));
    rules.sections(root);
    rules.order(root);
    if root.children.is_empty() {
        let fault = Fault::lacks("rsav/no-version", root, "ver");
        rules.faults.push(fault);
    }
    rules.faults
}

/// What the engine reads at a path: 0 for a value that is no integer.
fn int_that_counts(root: &Node, path: &str) -> Option<i64> {
    let node = resolve(&RSAV, RSAV.root(), root, path)?;
    Some(node.value.as_int().unwrap_or(0))
}

/// As [`int_that_counts`], below a section, cut to 32 bits, and 0 if the node is absent.
fn int_in(section: &Node, path: &str) -> i32 {
    let row = RSAV.child(RSAV.root(), &section.name).unwrap();
    let node = resolve(&RSAV, row, section, path);
    node.map_or(0, as_engine_int)
}

/// A node's integer, unless the table has already objected to its type or its width.
fn int32(node: Option<&Node>) -> Option<i64> {
    let int = node?.value.as_int()?;
    i32::try_from(int).is_ok().then_some(int)
}

fn as_engine_int(node: &Node) -> i32 {
    node.value.as_int().unwrap_or(0) as i32
}

fn last_with_key<'a>(parent: &'a Node, name: &'static str, key: i64) -> Option<&'a Node> {
    let mut entries = parent.named(name);
    entries.rfind(|entry| entry.value.as_int() == Some(key))
}

fn is_dead(slot: &Node) -> bool {
    let stats = slot.named("stats").next_back();
    let Some(hp) = stats.and_then(|stats| last_with_key(stats, "stat", 0)) else {
        return false;
    };
    let [current, maximum] = ["cur", "max"].map(|name| hp.first(name).map_or(0, as_engine_int));
    current <= 0 && maximum > 0
}

/// The last inventory slot that the engine loads.
pub fn last_inventory_slot(size: i64) -> i64 {
    if (1..=599).contains(&size) {
        3 * (size / 3) + 2
    } else {
        599
    }
}

/// How many values the children of an `extra` or an `extravec` give.
pub fn extra_values(extra: &Node) -> i64 {
    let runs = extra.children.iter();
    let runs = runs.take_while(|run| run.is("int") || run.is("repeat"));
    let values = |run: &Node| {
        if run.is("int") {
            1
        } else {
            run.value.as_int().unwrap_or(0).clamp(0, 5_000_000)
        }
    };
    runs.map(values).sum()
}

struct Rules<'a> {
    faults: Vec<Fault<'a>>,
    version: Option<i64>,
    inventory_size: i64,
}

impl<'a> Rules<'a> {
    fn report(&mut self, rule: &'static str, node: &'a Node) {
        self.faults.push(Fault::at(rule, node));
    }

    fn require(&mut self, node: Option<&'a Node>, range: RangeInclusive<i64>, rule: &'static str) {
        if let (Some(node), Some(int)) = (node, int32(node))
            && !range.contains(&int)
        {
            self.report(rule, node);
        }
    }

    /// Each copy of a repeated section must obey the rules.
    fn sections(&mut self, root: &'a Node) {
        for section in &root.children {
            match &section.name[..] {
                b"ver" => self.require(Some(section), i64::MIN..=7, "rsav/newer-version"),
                b"state" => {
                    self.camera(section);
                    self.leader(section);
                }
                b"script" => {
                    self.triggers(section);
                    self.control(section);
                }
                b"slices" => self.layer(section),
                b"maps" => self.npcs(section),
                b"tags" | b"onetime" => self.bits(section),
                b"party" => self.party(section),
                b"inventory" => self.inventory(section),
                b"vehicle" => self.vehicle(section),
                _ => {}
            }
        }
    }

    fn order(&mut self, root: &'a Node) {
        let is_lost = |section: &&Node| {
            let is_missed = !["ver", "game_client", "maps", "achievements"]
                .iter()
                .any(|name| section.is(name));
            let is_known = RSAV.child(RSAV.root(), &section.name).is_some();
            is_known && is_missed && !section.children.is_empty()
        };
        let sections = root.children.iter();
        let mut unread = sections.skip_while(|section| !section.is("achievements"));
        if let Some(section) = unread.find(is_lost) {
            self.report("rsav/section-order", section);
        }
    }

    fn camera(&mut self, state: &'a Node) {
        if int_in(state, "camera/mode") == 0 {
            let target = resolve(&RSAV, RSAV.row("state"), state, "camera/arg1");
            self.require(target, 0..=3, "rsav/camera-target");
        }
    }

    fn leader(&mut self, state: &'a Node) {
        let line = resolve(&RSAV, RSAV.row("state"), state, "caterpillar");
        let Some(leader) = line.and_then(|line| last_with_key(line, "hero", 0)) else {
            return;
        };
        for axis in ["x", "y"] {
            if let Some(node) = leader.named(axis).next_back()
                && as_engine_int(node) % 20 != 0
            {
                return self.report("rsav/off-grid", node);
            }
        }
    }

    fn control(&mut self, script: &'a Node) {
        if let Some(flag) = resolve(&RSAV, RSAV.row("script"), script, "suspend/player") {
            self.report("rsav/control-suspended", flag);
        }
    }

    fn triggers(&mut self, script: &'a Node) {
        let triggers = script.named("gameover_script");
        for trigger in triggers.chain(script.named("loadgame_script")) {
            let is_bare = trigger.first("id").is_none() && trigger.first("name").is_none();
            if is_bare && trigger.value != Value::Int(0) {
                self.report("rsav/script-id", trigger);
            }
        }
    }

    fn npcs(&mut self, maps: &'a Node) {
        let lists = maps.children.iter().filter_map(|map| map.first("npcs"));
        for npc in lists.flat_map(|list| &list.children) {
            self.extra(npc.first("extravec"));
        }
    }

    fn extra(&mut self, extra: Option<&'a Node>) {
        if let Some(extra) = extra
            && let Some(length @ 0..) = extra.value.as_int()
            && extra_values(extra) > length
        {
            self.report("rsav/extra-overflow", extra);
        }
    }

    fn bits(&mut self, set: &'a Node) {
        let Some(count @ 0..=65_535) = int32(set.first("count")) else {
            return;
        };
        let Some(data) = set.first("data") else {
            return;
        };
        let Some(bytes) = data.value.as_bytes() else {
            return;
        };
        let count = count as usize;
        let is_short = count <= 16_000 && bytes.len() < 2 * (count / 16);
        let stray = (count..8 * bytes.len()).find(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1);
        if is_short {
            self.report("rsav/bits-lost", data);
        } else if let Some(bit) = stray {
            self.faults.push(Fault {
                byte: Some(bit / 8),
                ..Fault::at("rsav/bits-lost", data)
            });
        }
    }

    fn party(&mut self, party: &'a Node) {
        if self.version.is_none() {
            self.report("rsav/no-version", party);
        }
        let mut has_hero = false;
        for slot in party.named("slot") {
            let Some(id) = slot.first("id") else { continue };
            if id.value.as_int() != Some(-1) {
                has_hero = true;
            } else if matches!(slot.value.as_int(), Some(0..=3)) {
                self.report("rsav/absent-hero", id);
            }
        }
        if !has_hero {
            return self.report("rsav/empty-party", party);
        }
        let mut active = BTreeMap::new();
        for slot in party.named("slot") {
            if let (Some(key @ 0..=3), Some(_)) = (slot.value.as_int(), slot.first("id")) {
                active.insert(key, slot);
            }
        }
        if active.is_empty() {
            self.report("rsav/no-active-hero", party);
        } else if active.into_values().all(is_dead) {
            self.report("rsav/party-dead", party);
        }
    }

    fn inventory(&mut self, inventory: &'a Node) {
        let past_the_end = last_inventory_slot(self.inventory_size) + 1..=599;
        let slots = inventory.first("slots").into_iter();
        for slot in slots.flat_map(|slots| slots.named("slot")) {
            if int32(Some(slot)).is_some_and(|key| past_the_end.contains(&key)) {
                self.report("rsav/item-beyond-size", slot);
            }
        }
    }

    fn vehicle(&mut self, vehicle: &'a Node) {
        if int_in(vehicle, "state/active") == 0 {
            return;
        }
        match vehicle.named("id").next_back() {
            None => {
                let fault = Fault::lacks("rsav/vehicle-unknown", vehicle, "id");
                self.faults.push(fault);
            }
            Some(id) if id.value.as_int() == Some(-1) => self.report("rsav/vehicle-stuck", id),
            Some(_) => {}
        }
    }

    fn layer(&mut self, slices: &'a Node) {
        if let Some(layer) = slices.first("sprite_layer") {
            let lookup = layer.first("lookup");
            self.require(lookup, -100_005..=-100_005, "schema/unusual-value");
            self.slice(layer, &mut BTreeSet::new());
        }
    }

    fn slice(&mut self, slice: &'a Node, handles: &mut BTreeSet<u32>) {
        self.slice_type(slice);
        self.slice_size(slice);
        self.slice_style(slice);
        self.extra(slice.first("extra"));
        if let Some(node) = slice.first("tableslot_handle")
            && let Some(handle) = int32(Some(node)).filter(|&handle| handle != 0)
        {
            let is_for_a_slice = matches!(handle as u32 >> 27, 0 | 12..=15);
            let place = handle as u32 % (1 << 21);
            if !is_for_a_slice || place == 0 || !handles.insert(place) {
                self.report("rsav/slice-handle", node);
            }
        }
        if let Some(list) = slice.first("children") {
            for child in &list.children {
                self.slice(child, handles);
            }
        }
    }

    fn slice_type(&mut self, slice: &'a Node) {
        let Some(node) = slice.first("type") else {
            let fault = Fault::lacks("rsav/slice-type", slice, "type");
            return self.faults.push(fault);
        };
        if let Some(name) = node.value.as_bytes()
            && !SLICE_TYPES.iter().any(|known| known.as_bytes() == name)
        {
            self.report("rsav/slice-type", node);
        }
        if let Some(class) = slice.first("class")
            && class.value.as_bytes().is_some_and(|name| !name.is_empty())
        {
            self.report("rsav/slice-type", class);
        }
    }

    fn slice_size(&mut self, slice: &'a Node) {
        let sides = [slice.first("w"), slice.first("h")];
        let [width, height] = sides.map(|side| int32(side).unwrap_or(0).abs());
        let is_scaled = int32(slice.first("scaled")).unwrap_or(0) != 0;
        let is_one_image =
            slice_type(slice) == b"Ellipse" || slice_type(slice) == b"Sprite" && is_scaled;
        if !is_one_image || width * height <= 100_000_000 {
            for side in sides {
                self.require(side, -10_000_000..=10_000_000, "rsav/may-hang");
            }
            return;
        }
        let longer = if height > width { sides[1] } else { sides[0] };
        if width * height > 1 << 30 {
            self.report("rsav/slice-too-large", longer.unwrap());
        } else {
            self.report("rsav/may-hang", longer.unwrap());
        }
    }

    fn slice_style(&mut self, slice: &'a Node) {
        match slice_type(slice) {
            b"Scroll" => self.require(slice.first("style"), 0..=14, "schema/out-of-range"),
            b"Rectangle" => {
                self.require(slice.first("style"), -1..=14, "schema/unusual-value");
                self.require(slice.first("trans"), 0..=3, "schema/unusual-value");
            }
            b"Sprite" => {
                if let Some(node) = slice.first("opacity")
                    && let Some(opacity) = node.value.as_float()
                    && !(0.0..=1.0).contains(&opacity)
                {
                    self.report("schema/unusual-value", node);
                }
            }
            _ => {}
        }
    }
}
