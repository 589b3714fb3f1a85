//! Paths in listings. Any number of fields can share one very long path, so a listing that spelt
//! each out would grow with the square of the save.

use std::borrow::Cow;

use savecheck_codec::field::Field;

/// A path up to this many bytes is always given whole.
pub(crate) const LONG_PATH: usize = 200;

/// How many bytes a path that is cut keeps of its start, and of its end, which tells more.
const KEPT_START: usize = 40;
const KEPT_END: usize = 66;

/// How many bytes of longer paths one listing may hold. Real saves use a fraction of it.
const ALLOWANCE: usize = 1 << 20;

/// Gives paths whole while its allowance lasts, and then cuts the long ones in the middle.
pub(crate) struct PathPrinter {
    allowance: usize,
}

impl Default for PathPrinter {
    fn default() -> Self {
        Self {
            allowance: ALLOWANCE,
        }
    }
}

impl PathPrinter {
    /// A field's path. In a slot, `lump` is the name that the paths of its file start with.
    pub(crate) fn path<'f>(&mut self, lump: Option<&str>, field: &Field<'f>) -> Cow<'f, str> {
        let path = self.fit(field);
        match lump {
            Some(lump) if path.is_empty() => lump.to_owned().into(),
            Some(lump) => format!("{lump}/{path}").into(),
            None => path,
        }
    }

    fn fit<'f>(&mut self, field: &Field<'f>) -> Cow<'f, str> {
        let path = field.path;
        // A field that nothing encloses has all of its path in its own bytes.
        if path.len() <= LONG_PATH || field.depth == 0 {
            return path.into();
        }
        if let Some(left) = self.allowance.checked_sub(path.len()) {
            self.allowance = left;
            return path.into();
        }
        let start = &path[..path.floor_char_boundary(KEPT_START)];
        let end = &path[path.ceil_char_boundary(path.len() - KEPT_END)..];
        [start, "…", end].concat().into()
    }
}

/// The last bytes of a path, after an ellipsis if it has more.
pub(crate) fn tail(path: &str, longest: usize) -> Cow<'_, str> {
    match path.len().checked_sub(longest) {
        Some(cut @ 1..) => format!("…{}", &path[path.ceil_char_boundary(cut)..]).into(),
        _ => path.into(),
    }
}
