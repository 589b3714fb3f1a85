//! Rescues what is whole of an RSAV file, or of a slot's share of one, that cannot be mended.
//!
//! The steps are a file each: read what is left of the name `table`, `scan` for whole nodes, work out
//! the lost `names`, `assemble` a tree, `prune` what would mislead, and `fill` the gaps.

mod align;
mod assemble;
mod fill;
mod names;
mod prune;
mod scan;
mod shapes;
mod share;
mod table;

use std::ops::Range;

use savecheck_codec::reload::{self, Tree, TreeNode};
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::schema::{Kind, Place};
use savecheck_codec::slot::Slot;
use savecheck_codec::text::{excerpt, plural};
use savecheck_codec::{Finding, HeroId, Value};

use crate::account::{Account, Loss, Source};

use crate::error::Error;
use assemble::GAP;
use fill::Filler;
use names::Names;
use scan::{PieceId, Remains};
pub(crate) use share::Share;
use table::Table;

/// A damaged file, and what else is known of it.
pub(crate) struct Wreck<'a> {
    pub(crate) bytes: &'a [u8],
    /// Bytes that read well, and may be wrong all the same.
    pub(crate) doubtful: Range<usize>,
    pub(crate) cause: &'a Finding,
    /// The same file of a sound save of the same game, from which to take what is lost.
    pub(crate) other: Option<&'a [u8]>,
    /// Whether that may also give the names that the schema does not tell, which are then assumed.
    pub(crate) borrows_names: bool,
    /// For a lump of a slot, what the rest of the slot says of it.
    pub(crate) share: Option<Share>,
    /// Whether to add what a save cannot do without, if that is lost too.
    pub(crate) rebuilds: bool,
}

/// Builds a file of all that is whole, and enters everything about it into the account.
pub(crate) fn salvage(wreck: &Wreck<'_>, account: &mut Account) -> Result<Vec<u8>, Error> {
    let bytes = wreck.bytes;
    let mut table = Table::read(bytes);
    table.distrust(bytes, &wreck.doubtful);
    let remains = Remains::scan(bytes, table.start, wreck.doubtful.clone());
    let highest = names::highest_index(&remains);
    let has_every_node = remains.holes.is_empty() && !is_cut(&remains, bytes);
    if let Some(count) = table.count(bytes).or(has_every_node.then_some(highest)) {
        table.add_last_names(bytes, count);
    }
    let mut names = Names::work_out(&remains, &table, highest, wreck.share);
    if let Some(other) = wreck.other.filter(|_| wreck.borrows_names) {
        names.borrow(reload::decode(other).value.names());
    }

    let mut tree = assemble::assemble(&remains, &names, account);
    let root = tree.root().id();
    prune::prune(&mut tree, root, SCHEMA.root(), account);
    account.kept += count_kept(tree.root(), SCHEMA.root());
    // The other lumps of a slot are worth having without this one.
    if !has_progress(&tree) && wreck.share.is_none() {
        let reason = "nothing of the game is left whole in the file";
        return Err(Error::needs_backup(wreck.cause, reason));
    }
    let is_complete = !tree.root().descendants().any(|node| node.is(GAP));
    enter_damage(wreck, &remains, is_complete, account);
    enter_names(wreck, &table, &names, account);

    let other = wreck.other.map(Tree::decode).transpose()?;
    let blank = wreck
        .rebuilds
        .then(|| blank_game(wreck.share))
        .transpose()?;
    let is_a_game = match wreck.share {
        Some(share) => share.is_of_a_game,
        None => !remains.has_one_section(),
    };
    let mut filler = Filler {
        lost_no_hero: lost_no_hero(&remains, &names),
        is_a_game,
        share: wreck.share,
        tree: &mut tree,
        account,
    };
    filler.fill(other.as_ref(), blank.as_ref());
    if account.gone.is_empty() && account.mended.is_empty() {
        account.mend(wreck.cause, wreck.cause.span.range(), &wreck.cause.message);
    }
    // If only names were lost, this gives the file back as it was.
    let in_order = names.all().filter(|_| is_complete);
    Ok(tree.with_name_table(in_order).encode()?)
}

/// A game at its start, or a lump's share of that.
fn blank_game(share: Option<Share>) -> Result<Tree, Error> {
    let game = Save::new(HeroId(0))?;
    let Some(share) = share else {
        return Ok(game.tree);
    };
    let game = if share.is_of_a_game {
        game
    } else {
        Save::globals_only()
    };
    match Slot::new(game).encode()?.get(share.lump) {
        Some(bytes) => Ok(Tree::decode(bytes)?),
        None => Ok(Tree::new(SCHEMA.root_name)),
    }
}

fn is_cut(remains: &Remains<'_>, bytes: &[u8]) -> bool {
    remains.extent(Remains::ROOT).end > bytes.len()
}

/// How many values are below a node. It recurses only as deep as the schema goes.
fn count_kept(node: TreeNode<'_>, place: Place) -> usize {
    let is_a_value =
        |node: &TreeNode<'_>| node.value() != Value::Null || node.last_child().is_none();
    let count = |child: TreeNode<'_>| match place.child(child.name()) {
        _ if child.is(GAP) => 0,
        Some(row) if !row.row().open => {
            let is_holder = matches!(row.row().kind, Kind::Container | Kind::Key);
            usize::from(!is_holder) + count_kept(child, row)
        }
        _ => child.descendants().filter(is_a_value).count(),
    };
    node.children().map(count).sum()
}

/// Whether any value is left but those that say who wrote the file.
fn has_progress(tree: &Tree) -> bool {
    let sections = tree.root().children();
    let sections = sections.filter(|section| !section.is("ver") && !section.is("game_client"));
    let mut nodes = sections.flat_map(|section| section.descendants());
    nodes.any(|node| node.value() != Value::Null)
}

fn enter_damage(
    wreck: &Wreck<'_>,
    remains: &Remains<'_>,
    is_complete: bool,
    account: &mut Account,
) {
    for hole in &remains.holes {
        let hole = hole.start..hole.end.min(wreck.bytes.len());
        account.gone.push(|| Loss::Bytes {
            lump: wreck.share.map(|share| share.lump.to_owned()),
            span: hole.clone().into(),
            excerpt: excerpt(&wreck.bytes[hole]).to_string(),
            doubt: None,
        });
    }
    if !is_complete && wreck.share.is_none() && is_cut(remains, wreck.bytes) {
        account.gone.push(|| Loss::Rest(wreck.bytes.len()));
    }
}

fn enter_names(wreck: &Wreck<'_>, table: &Table<'_>, names: &Names<'_>, account: &mut Account) {
    if !names.inferred.is_empty() {
        let restored = plural(names.inferred.len(), "name");
        let message =
            format!("{restored} lost from the name table, where the schema leaves one answer");
        account.mend(wreck.cause, table.hole.clone(), message);
    }
    if !names.borrowed.is_empty() {
        let path = || format!("{} of nodes", plural(names.borrowed.len(), "name"));
        account.supply(Source::OtherSave, path, None);
    }
}

/// Whether the party's size leaves just the room of an empty slot for each slot that is lost.
fn lost_no_hero(remains: &Remains<'_>, names: &Names<'_>) -> bool {
    let is_named = |piece: PieceId, name: &str| {
        let found = remains.node(piece).and_then(|node| names.get(node.name));
        found == Some(name.as_bytes())
    };
    let mut sections = remains.children(Remains::ROOT);
    let Some(party) = sections.find(|&section| is_named(section, "party")) else {
        return false;
    };
    let Some(node) = remains.node(party) else {
        return false;
    };
    let mut lost_slots = node.children;
    let mut lost_bytes = node.end - node.children_at;
    let mut empty_size = None;
    let is_a_slot = |&piece: &PieceId| is_named(piece, "slot");
    for slot in remains.children(party).filter(is_a_slot) {
        let size = remains.extent(slot).len();
        lost_slots = lost_slots.saturating_sub(1);
        lost_bytes = lost_bytes.saturating_sub(size);
        // A hero's `id` comes first, and an empty slot starts with its name.
        let first = remains.children(slot).next();
        let starts_with = |name| first.is_some_and(|first| is_named(first, name));
        if !starts_with("id") && !starts_with("name") {
            return false;
        }
        if starts_with("name") {
            empty_size = Some(empty_size.map_or(size, |least: usize| least.min(size)));
        }
    }
    empty_size.is_some_and(|size| lost_bytes == lost_slots * size)
}
