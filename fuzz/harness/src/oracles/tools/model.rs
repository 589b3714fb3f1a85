//! A save of any format as plain values, and the ways between that and its bytes.

use std::collections::BTreeMap;

use savecheck_codec::slot::{self, MapKey, MapOwner, MapPart, MapState, ScriptObjects, Slot};
use savecheck_codec::{Contents, Data, Format, rsav};

use crate::expect::{same_items, same_tree};
use crate::plain;
use crate::reference::table::{NAMES, OBJECTS, RSAV, Table};
use crate::reference::tools::changes::Comparison;
use crate::reference::tools::fields::{self, Field};
use crate::reference::tools::globals::GlobalNames;
use crate::reference::tools::shown::Datum;
use crate::reference::{Node, Value, reload, tag};

/// A save's values.
#[derive(Debug, Clone)]
pub(super) enum Model {
    Tag(tag::Save),
    Reload(Node),
    Rsav(Node),
    Slot(Node, Lumps),
}

/// What a slot holds beside the RSAV tree.
#[derive(Debug, Clone, Default)]
pub(super) struct Lumps {
    pub(super) names: GlobalNames,
    pub(super) objects: Option<Node>,
    pub(super) version: Option<u32>,
    pub(super) maps: Maps,
}

/// For each map, the one word of its saved settings.
pub(super) type Maps = BTreeMap<u16, i16>;

/// Fields by the name of their lump. Those of the RSAV tree or of a whole file have the empty name.
pub(super) type Sections = BTreeMap<String, Vec<Field>>;

impl Model {
    /// A file that the reference can decode.
    pub(super) fn of_file(contents: &Contents) -> Option<Self> {
        let bytes = contents.bytes(None);
        match contents.format.name {
            "tag" => tag::decode(bytes).map(Self::Tag),
            "reload" => reload::decode(bytes).map(Self::Reload),
            "rsav" => reload::decode(bytes).map(Self::Rsav),
            _ => None,
        }
    }

    pub(super) fn format(&self) -> &'static Format {
        match self {
            Self::Tag(_) => &savecheck_codec::tag::FORMAT,
            Self::Reload(_) => &savecheck_codec::reload::FORMAT,
            Self::Rsav(_) => &rsav::FORMAT,
            Self::Slot(..) => &slot::FORMAT,
        }
    }

    /// The tree, which a TAG save has not.
    pub(super) fn root(&self) -> Option<&Node> {
        match self {
            Self::Tag(_) => None,
            Self::Reload(root) | Self::Rsav(root) | Self::Slot(root, _) => Some(root),
        }
    }

    /// The tree's table, if it holds the state of a game.
    pub(super) fn table(&self) -> Option<&'static Table> {
        matches!(self, Self::Rsav(_) | Self::Slot(..)).then(|| &*RSAV)
    }

    /// The state of a game, and what a slot has beside it.
    pub(super) fn state(&self) -> Option<(Node, Lumps)> {
        match self {
            Self::Rsav(root) => Some((root.clone(), Lumps::default())),
            Self::Slot(root, lumps) => Some((root.clone(), lumps.clone())),
            _ => None,
        }
    }

    /// The save. The product splits a slot into lumps, which its own oracles hold it to.
    pub(super) fn contents(&self) -> Contents {
        let data: Data = match self {
            Self::Tag(save) => save.encode().into(),
            Self::Reload(root) | Self::Rsav(root) => reload::encode(root).into(),
            Self::Slot(root, lumps) => lumps.slot(root).encode().unwrap().into(),
        };
        Contents::new(self.format(), data)
    }

    /// A save has exactly these values, in this order.
    pub(super) fn assert_held_by(&self, contents: &Contents) {
        assert_eq!(contents.format, self.format());
        let bytes = contents.bytes(None);
        match self {
            Self::Tag(save) => {
                let found = tag::decode(bytes).expect("a sound file");
                assert_eq!(found.has_prefix, save.has_prefix, "the prefix");
                same_items("the entries", &save.entries, &found.entries);
            }
            Self::Reload(root) | Self::Rsav(root) => {
                let found = reload::decode(bytes).expect("a sound file");
                same_tree("the file", root, &found);
            }
            Self::Slot(root, lumps) => {
                let found = decode_slot(contents).expect("a readable slot");
                same_tree("the slot", root, &plain::tree(&found.save.tree));
                lumps.assert_held_by(&found);
            }
        }
    }

    pub(super) fn sections(&self) -> Sections {
        let main = match self {
            Self::Tag(save) => fields::of_tag(save),
            _ => fields::of_tree(self.root().unwrap(), self.table()),
        };
        let mut sections = match self {
            Self::Slot(_, lumps) => lumps.sections(),
            _ => Sections::new(),
        };
        sections.insert(String::new(), main);
        sections
    }
}

/// Compares the old save's sections in order, and then those that only the new one has.
pub(super) fn compare(old: &Sections, new: &Sections) -> Comparison {
    let mut comparison = Comparison::default();
    for (name, fields) in old {
        comparison.add(fields, new.get(name).map_or(&[], Vec::as_slice));
    }
    for (_, fields) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
        comparison.add(&[], fields);
    }
    comparison
}

pub(super) fn decode_slot(contents: &Contents) -> Option<Slot> {
    match &contents.data {
        Data::Folder(files) => Slot::decode_lenient(files).ok(),
        Data::File(_) => None,
    }
}

pub(super) fn map_key(map: u16) -> MapKey {
    MapKey {
        owner: MapOwner::Map(map),
        part: MapPart::Settings,
    }
}

pub(super) fn map_states(maps: &Maps) -> BTreeMap<MapKey, MapState> {
    let state = |(&map, &word): (&u16, &i16)| {
        let temporary_file = i32::from(word).to_le_bytes();
        let state = MapState::from_temporary(MapPart::Settings, &temporary_file);
        (map_key(map), state.unwrap())
    };
    maps.iter().map(state).collect()
}

impl Lumps {
    fn names_tree(&self) -> Option<Node> {
        let mut root = Node::new("names", Value::Null);
        for (id, name) in &self.names {
            root.add("global", *id).add("name", name.as_str());
        }
        (!self.names.is_empty()).then_some(root)
    }

    fn slot(&self, root: &Node) -> Slot {
        let tree = plain::to_tree(root);
        let mut slot = Slot::new(rsav::Save { tree });
        let names = self.names_tree().as_ref().map(plain::to_tree);
        slot.global_names = names.map(|tree| slot::GlobalNames { tree });
        let objects = self.objects.as_ref().map(plain::to_tree);
        slot.objects = objects.map(|tree| ScriptObjects { tree });
        slot.game_version = self.version;
        slot.maps = map_states(&self.maps);
        slot
    }

    pub(super) fn assert_held_by(&self, slot: &Slot) {
        let names = slot.global_names.as_ref().map(|lump| &lump.tree);
        same_items("names.bin", self.names_tree(), names.map(plain::tree));
        let objects = slot.objects.as_ref().map(|lump| plain::tree(&lump.tree));
        same_items("scriptobjs.bin", &self.objects, &objects);
        same_items("version.bin", self.version, slot.game_version);
        same_items("the map state", &map_states(&self.maps), &slot.maps);
    }

    fn sections(&self) -> Sections {
        let whole_file = |datum| vec![Field::new(String::new(), datum)];
        let mut sections = Sections::new();
        if let Some(root) = self.names_tree() {
            sections.insert("names.bin".into(), fields::of_tree(&root, Some(&NAMES)));
        }
        if let Some(root) = &self.objects {
            let fields = fields::of_tree(root, Some(&OBJECTS));
            sections.insert("scriptobjs.bin".into(), fields);
        }
        if let Some(version) = self.version {
            sections.insert("version.bin".into(), whole_file(Datum::Int(version.into())));
        }
        for (&map, word) in &self.maps {
            let bytes = Datum::Blob(word.to_le_bytes().into());
            sections.insert(map_key(map).lump_name(), whole_file(bytes));
        }
        for (lump, fields) in &mut sections {
            for field in fields {
                let separator = if field.path.is_empty() { "" } else { "/" };
                field.path = format!("{lump}{separator}{}", field.path);
            }
        }
        sections
    }
}
