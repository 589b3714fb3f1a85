//! What callers pass to the operations, and these pass on to a format's handler.

use savecheck_codec::Contents;
use savecheck_game::Names;

/// The form of an operation's output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    /// Text for people.
    #[default]
    Human,
    /// JSON for programs.
    Json,
}

/// What the paths of a `get` or an edit are taken to mean.
#[derive(Debug, Clone, Copy, Default)]
pub struct PathOptions {
    /// The value is text: a TAG entry's string, and not its integer. It also makes a node that no
    /// schema knows hold text.
    pub string: bool,
    /// Which save of a legacy file a path of the RSAV tree is in.
    pub legacy_slot: Option<usize>,
}

/// One change to a save.
#[derive(Debug, Clone, Copy)]
pub struct Edit<'a> {
    /// Such as `party/slot[3]/name`; in a TAG save, the entry's key.
    pub path: &'a str,
    /// The value as `get` prints it, or `None` to remove it.
    pub value: Option<&'a str>,
}

/// What a repair may do beyond the certain.
#[derive(Debug, Clone, Copy, Default)]
pub struct RepairOptions<'a> {
    /// Trust a slot's lumps as they are, and write a manifest for them.
    pub new_manifest: bool,
    /// A sound save of the same game. What the damage has taken is taken from this one.
    pub from: Option<&'a Contents>,
}

/// How to show a save.
#[derive(Debug, Clone, Copy)]
pub struct ShowOptions<'a> {
    /// Text or JSON.
    pub style: Style,
    /// Names to put beside ids.
    pub names: &'a Names,
    /// The one save of a legacy file to show, in place of all.
    pub legacy_slot: Option<usize>,
}
