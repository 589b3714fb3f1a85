//! A shape of save in one format: how to build it, and what the cases need to know of it.

use savecheck_codec::reload::{self, Tree};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, rsav, sav, tag};

use crate::documents::Bulk;
use crate::saves::{self, Plan};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Tag,
    Reload,
    Rsav,
    Slot,
    Legacy,
}

impl Kind {
    /// The path of an integer that every save of this kind has here.
    pub(crate) fn leaf(self) -> &'static str {
        match self {
            Self::Tag | Self::Reload => "hp",
            Self::Rsav | Self::Slot => "state/gold",
            Self::Legacy => "slot[0]/globals_low[7]",
        }
    }

    /// The end of a command line that works on one saved game.
    pub(crate) fn pick(self) -> &'static str {
        if self == Self::Legacy {
            " --slot 0"
        } else {
            ""
        }
    }

    /// A name under which `slots` finds the save.
    pub(crate) fn name_in_game(self) -> &'static str {
        match self {
            Self::Tag => "game_save_1.dat",
            Self::Reload | Self::Rsav => "0.rsav",
            Self::Slot => "0",
            Self::Legacy => "game.sav",
        }
    }

    /// An ordinary save.
    pub(crate) fn small(self) -> Contents {
        match self {
            Self::Tag => Contents::new(&tag::FORMAT, saves::tag_entry(b"hp", b"", "1")),
            Self::Reload => as_reload(&small_document()),
            Self::Rsav => as_rsav(&saves::fresh_slot()),
            Self::Slot => as_slot(&saves::fresh_slot()),
            Self::Legacy => Contents::new(&sav::FORMAT, saves::fresh_legacy_slot()),
        }
    }
}

type Build = Box<dyn Fn(Plan) -> Contents>;

pub(crate) struct Shape {
    pub(crate) kind: Kind,
    pub(crate) build: Build,
    /// Builds the same shape in another format, where one can hold it.
    pub(crate) build_foreign: Option<Build>,
    /// The path of the container that holds the bulk.
    pub(crate) top: &'static str,
    pub(crate) is_damaged: bool,
    pub(crate) is_mendable: bool,
    /// The limit that keeps it from becoming a slot.
    pub(crate) slot_limit: Option<usize>,
}

impl Shape {
    fn new(kind: Kind, top: &'static str, build: impl Fn(Plan) -> Contents + 'static) -> Self {
        Self {
            kind,
            build: Box::new(build),
            build_foreign: None,
            top,
            is_damaged: false,
            is_mendable: true,
            slot_limit: None,
        }
    }

    pub(crate) fn tag(entries: fn(Plan) -> Vec<u8>) -> Self {
        Self::new(Kind::Tag, "", move |plan| {
            let mut bytes = saves::tag_entry(b"hp", b"", "1");
            bytes.extend(entries(plan));
            Contents::new(&tag::FORMAT, bytes)
        })
    }

    pub(crate) fn damaged_tag(entries: fn(Plan) -> Vec<u8>) -> Self {
        Self {
            is_damaged: true,
            ..Self::tag(entries)
        }
    }

    pub(crate) fn reload(bulk: Bulk) -> Self {
        Self::new(Kind::Reload, bulk.top, move |plan| {
            let mut tree = small_document();
            (bulk.add)(&mut tree, plan);
            as_reload(&tree)
        })
    }

    pub(crate) fn rsav(bulk: Bulk) -> Self {
        Self {
            build_foreign: Some(Box::new(move |plan| as_slot(&state_with(bulk, plan)))),
            ..Self::new(Kind::Rsav, bulk.top, move |plan| {
                as_rsav(&state_with(bulk, plan))
            })
        }
    }

    pub(crate) fn slot(bulk: Bulk) -> Self {
        Self {
            build_foreign: Some(Box::new(move |plan| as_rsav(&state_with(bulk, plan)))),
            ..Self::new(Kind::Slot, bulk.top, move |plan| {
                as_slot(&state_with(bulk, plan))
            })
        }
    }

    /// A slot whose bulk is in lumps that an RSAV file has no place for.
    pub(crate) fn lumps(add: fn(&mut Slot, Plan), top: &'static str) -> Self {
        Self::new(Kind::Slot, top, move |plan| {
            let mut slot = saves::fresh_slot();
            add(&mut slot, plan);
            as_slot(&slot)
        })
    }

    pub(crate) fn legacy(slots: fn(Plan) -> Vec<u8>) -> Self {
        Self::new(Kind::Legacy, "script", move |plan| {
            Contents::new(&sav::FORMAT, slots(plan))
        })
    }

    /// `repair` mends no damage in an RSAV file that has unknown, repeated or missing nodes, at any
    /// size: the damage may have caused them. It gets to that answer under the caps all the same.
    pub(crate) fn unmendable(self) -> Self {
        Self {
            is_mendable: false,
            ..self
        }
    }

    pub(crate) fn too_much_for_a_slot(self, limit: usize) -> Self {
        Self {
            build_foreign: None,
            slot_limit: Some(limit),
            ..self
        }
    }
}

fn small_document() -> Tree {
    let mut tree = Tree::new("document");
    tree.append(tree.root().id(), "hp", 1);
    tree
}

fn state_with(bulk: Bulk, plan: Plan) -> Slot {
    let mut slot = saves::fresh_slot();
    (bulk.add)(&mut slot.save.tree, plan);
    slot
}

fn as_reload(tree: &Tree) -> Contents {
    Contents::new(&reload::FORMAT, tree.encode().unwrap())
}

fn as_rsav(slot: &Slot) -> Contents {
    Contents::new(&rsav::FORMAT, slot.save.encode().unwrap())
}

fn as_slot(slot: &Slot) -> Contents {
    Contents::new(&slot::FORMAT, slot.encode().unwrap())
}
