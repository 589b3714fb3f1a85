//! Paths that stand for many fields.

/// Stands for the fields at a path and below it. A step that has no key stands for every key.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Pattern<'p> {
    /// A path with steps, spelt as a field spells it.
    Steps(&'p str),
    /// The key of an entry in a flat list, in which no character has a meaning.
    Key(&'p str),
}

/// One step of a path, as text.
#[derive(Clone, Copy)]
struct Step<'a> {
    name: &'a str,
    /// With its closing bracket.
    key: Option<&'a str>,
    nth: Option<&'a str>,
}

impl Pattern<'_> {
    /// Whether it stands for the field at a path. In a slot, `lump` may be that path's first step.
    pub(crate) fn covers(self, lump: Option<&str>, path: &str) -> bool {
        self.matches(lump, path, |own, other| own.covers(other))
    }

    /// Whether it stands for the bit set at a path, or for one of its bits.
    pub(crate) fn covers_a_bit_of(self, lump: Option<&str>, path: &str) -> bool {
        self.matches(lump, path, |own, other| {
            let key = other.key.or(own.key);
            own.covers(Step { key, ..other })
        })
    }

    fn matches(
        self,
        lump: Option<&str>,
        path: &str,
        is_match: impl Fn(Step<'_>, Step<'_>) -> bool,
    ) -> bool {
        let own = match self {
            Self::Key(key) => return path == key,
            Self::Steps(own) => own,
        };
        let mut steps = lump.into_iter().chain(path.split_terminator('/'));
        own.split_terminator('/').all(|own| {
            let step = steps.next();
            step.is_some_and(|step| is_match(Step::of(own), Step::of(step)))
        })
    }
}

impl<'a> Step<'a> {
    /// A name has `[` and `#` only as escapes.
    fn of(text: &'a str) -> Self {
        let (text, nth) = split_off(text, '#');
        let (name, key) = split_off(text, '[');
        Self { name, key, nth }
    }

    fn covers(self, other: Step<'_>) -> bool {
        // A path has no `#1` where the first twin is the one that counts.
        let other_nth = other.nth.unwrap_or("1");
        self.name == other.name
            && self.key.is_none_or(|key| other.key == Some(key))
            && self.nth.is_none_or(|nth| nth == other_nth)
    }
}

fn split_off(text: &str, mark: char) -> (&str, Option<&str>) {
    match text.split_once(mark) {
        Some((before, after)) => (before, Some(after)),
        None => (text, None),
    }
}
