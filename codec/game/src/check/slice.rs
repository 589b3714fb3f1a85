//! The properties of a slice that depend on the game.

use savecheck_codec::reload::NodeView;
use savecheck_codec::schema::Resolved;

/// A slice, with those of its properties that it has. Of a repeated one, the engine takes the first.
pub(super) struct Slice<N> {
    pub(super) node: Resolved<N>,
    pub(super) slice_type: Option<Resolved<N>>,
    pub(super) sprite_kind: Option<Resolved<N>>,
    pub(super) picture: Option<Resolved<N>>,
    pub(super) frame: Option<Resolved<N>>,
    pub(super) palette: Option<Resolved<N>>,
    pub(super) box_border: Option<Resolved<N>>,
    /// The engine loads every child of this node as a slice, whatever its name.
    pub(super) children: Option<Resolved<N>>,
}

impl<'a, N: NodeView<'a>> Slice<N> {
    /// Finds them all in one pass, since a save can have very many slices.
    pub(super) fn of(node: N) -> Self {
        let mut slice = Self {
            node: Resolved { node, place: None },
            slice_type: None,
            sprite_kind: None,
            picture: None,
            frame: None,
            palette: None,
            box_border: None,
            children: None,
        };
        for node in node.children() {
            let property = match node.name() {
                b"type" => &mut slice.slice_type,
                b"sprtype" => &mut slice.sprite_kind,
                b"rec" => &mut slice.picture,
                b"frame" => &mut slice.frame,
                b"pal" => &mut slice.palette,
                b"raw_box_border" => &mut slice.box_border,
                b"children" => &mut slice.children,
                _ => continue,
            };
            property.get_or_insert(Resolved { node, place: None });
        }
        slice
    }
}
