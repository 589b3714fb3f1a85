use std::fmt;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing; the save is sound.
    Note,
    /// The save loads, but something is suspect or will be lost.
    Warning,
    /// Damaged or against the spec: a game would refuse it, crash, or misread it.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What breaking a rule does to the reading of a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// The file is of another kind, so none of it is read and nothing can mend it.
    Foreign,
    /// Part of the save cannot be read, so the checks of that part do not run.
    Unreadable,
    /// The bytes that frame the values are wrong or unusual: a length, a gap, a stray file.
    Layout,
    /// The save can be read, and a value in it is wrong, missing or suspect.
    Value,
}

impl Class {
    /// Whether some or all of the save stays unread.
    pub fn hides_a_part(self) -> bool {
        matches!(self, Self::Foreign | Self::Unreadable)
    }
}

/// What a rule rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// An article or the engine's source says so.
    Stated,
    /// Seen in files, or by running a game.
    Observed,
    /// Deduced, and never seen.
    Inferred,
    /// This project's own decision.
    Ours,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stated => "stated by a source",
            Self::Observed => "observed",
            Self::Inferred => "inferred",
            Self::Ours => "ours",
        })
    }
}

/// One thing that a save must, or should, obey. Rules are equal when their ids are.
#[derive(Debug)]
pub struct Rule {
    /// Stable across releases, such as `tag/truncated-entry`.
    pub id: &'static str,
    /// How much breaking it matters.
    pub severity: Severity,
    /// What breaking it does to the reading of a save.
    pub class: Class,
    /// What it rests on.
    pub basis: Basis,
    /// Its page and section in the specification, such as `tag.md#damage`.
    pub spec: &'static str,
    /// What is wrong, in one line.
    pub summary: &'static str,
    /// What that means for the player.
    pub explanation: &'static str,
    /// What to do.
    pub advice: &'static str,
    /// Whether that advice is to repair the save.
    pub advises_repair: bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Rule {}

/// Defines a static for each rule, and `ALL`, which lists them. A rule whose advice is to repair the
/// save ends with the word `repair`.
#[doc(hidden)]
#[macro_export]
macro_rules! define_rules {
    ($($name:ident = $id:literal, $severity:ident, $class:ident, $basis:ident, $spec:literal,
       $summary:literal, $explanation:literal, $advice:literal $(, $repair:ident)?;)*) => {
        $(
            #[doc = concat!("`", $id, "`: ", $summary, ".")]
            pub(crate) static $name: $crate::Rule = $crate::Rule {
                id: $id,
                severity: $crate::Severity::$severity,
                class: $crate::Class::$class,
                basis: $crate::Basis::$basis,
                spec: $spec,
                summary: $summary,
                explanation: $explanation,
                advice: $advice,
                advises_repair: !stringify!($($repair)?).is_empty(),
            };
        )*
        /// Every rule of this module.
        pub(crate) static ALL: &[&$crate::Rule] = &[$(&$name),*];
    };
}
