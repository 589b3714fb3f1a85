//! Where text for people is shown.

use std::fmt::{self, Display};

use anstyle::Style;

use crate::report::style::paint;

/// The width for which text is laid out, where that does not depend on a [`Screen`].
pub(crate) const LINE_WIDTH: usize = 80;

/// What a listing is shown on. The default is a file or a pipe, which takes plain text.
///
/// A listing can be far too long to have its styles stripped afterwards, so it leaves them out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Screen {
    /// Whether text may have ANSI styles.
    pub has_colour: bool,
    /// The width, if it is a terminal. A layout may suit it, but no line is wrapped here.
    pub columns: Option<usize>,
}

impl Screen {
    /// Text in a style, if the screen has colour.
    pub(crate) fn paint(self, style: Style, text: impl Display) -> impl Display {
        fmt::from_fn(move |f| {
            if self.has_colour {
                paint(style, &text).fmt(f)
            } else {
                text.fmt(f)
            }
        })
    }
}
