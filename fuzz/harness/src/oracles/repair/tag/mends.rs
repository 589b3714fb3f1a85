//! What must be mended in a TAG save: "Recovery" in `spec/book/tag.md`.

use std::ops::Range;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_ops::repair::Options;

use super::AwkwardTag;
use super::compare::TagSave;
use super::reading::Reading;
use super::ruling::{Ruled, Ruling, check, has_length_in_key, may_be_converted, unless_by_chance};
use super::stale::{self, length_of};
use crate::generate::damage::{Damage, Kind, Splice, Transfer};
use crate::generate::edges::{self, I32};
use crate::oracles::repair::attempt::attempt;
use crate::oracles::repair::judge::{Original, Report, enforce, judge};
use crate::reference::tag::{Entry, decode};

/// The bytes of the smallest entry. Fewer zeros after the last one are only padding.
const SMALLEST_ENTRY: usize = 5;
/// Faults that are so many entries apart have no bearing on each other.
const FAR_APART: usize = 4;

/// A save, and damage to it for which the specification has a rule.
#[derive(Debug, Arbitrary)]
pub struct Known {
    fault: Fault,
    save: AwkwardTag,
}

#[derive(Debug, Arbitrary)]
enum Fault {
    One(Local),
    Two(Local, Local),
    Cut { at: u16 },
    Zeros { at: u16, len: Option<u8> },
    Transfer(Transfer),
    SavedAsUtf8WithCrlf,
    Padding { byte: Pad, count: u8 },
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Pad {
    Nul = 0,
    Return = 0x0d,
    EndOfFile = 0x1a,
}

/// A fault of one entry.
#[derive(Debug, Arbitrary)]
struct Local {
    entry: u8,
    change: Change,
}

#[derive(Debug)]
enum Change {
    // These leave the length stale.
    Integer(i64),
    DigitAdded(u8),
    DigitRemoved,
    KeyLength(usize),
    StringLength(usize),
    /// The length is right.
    Misspelt(&'static str),
    LeadingZero,
    LetterInLength,
    JunkBefore,
}

impl Arbitrary<'_> for Change {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        // Anything longer counts as other damage.
        const LONGEST: &str = "sixty-four characters: sixty-four characters: sixty-four letters";
        const MISSPELLINGS: [&str; 9] = ["", "+5", "007", "-0", "-", "1.5", "x", "12 ", LONGEST];
        const LONGEST_TEXT: usize = 70;
        Ok(match u.int_in_range(0..=13)? {
            0..=2 => Self::Integer(edges::int(u, I32)?),
            3 | 4 => Self::KeyLength(u.int_in_range(0..=LONGEST_TEXT)?),
            5 | 6 => Self::StringLength(u.int_in_range(0..=LONGEST_TEXT)?),
            7 => Self::Misspelt(u.choose(&MISSPELLINGS)?),
            8 => Self::LeadingZero,
            9 => Self::LetterInLength,
            10 => Self::JunkBefore,
            11 => Self::DigitRemoved,
            _ => Self::DigitAdded(u.int_in_range(0..=9)?),
        })
    }
}

/// Each entry is kept, assumed or unparsed as the specification says, and each fault has one finding.
pub fn is_mended_as_specified(known: &Known) {
    let save = TagSave::new(known.save.0.encode());
    let (damage, ruling) = known.fault.ruled(&save);
    let damaged = save.damaged(&damage);
    match ruling.filter(|_| decode(damaged.bytes(None)).is_none()) {
        Some(ruling) => enforce(&damage, check(&save, &damaged, &ruling)),
        // A large edit can be taken for one of the entry before, as the specification warns.
        None if known.fault.is_edit() => {
            _ = enforce(&damage, attempt(&damaged, Options::default()))
        }
        None => _ = enforce(&damage, judge(&save, &damage)),
    }
}

impl Fault {
    fn is_edit(&self) -> bool {
        matches!(self, Self::One(_) | Self::Two(..))
    }

    fn ruled(&self, save: &TagSave) -> Ruled {
        let len = save.bytes().len();
        match *self {
            Self::One(ref local) => local.ruled(save),
            Self::Two(ref one, ref other) => both(save, one, other),
            Self::Cut { at } => cut(save, usize::from(at) % len),
            Self::Zeros { at, len: count } => {
                let start = usize::from(at) % len;
                let end = count.map_or(len, |count| start + SMALLEST_ENTRY + usize::from(count));
                zeros(save, start..end.min(len))
            }
            Self::Transfer(transfer) => as_text(save, &[transfer]),
            Self::SavedAsUtf8WithCrlf => {
                use Transfer::{ByteOrderMark, Latin1ToUtf8, LfToCrlf};
                as_text(save, &[ByteOrderMark, LfToCrlf, Latin1ToUtf8])
            }
            Self::Padding { byte, count } => {
                let padding = vec![byte as u8; 1 + usize::from(count) % (2 * SMALLEST_ENTRY)];
                let is_lost_data = padding.starts_with(&[0; SMALLEST_ENTRY]);
                let rule = if is_lost_data {
                    "file/zero-filled"
                } else {
                    "tag/trailing-bytes"
                };
                let mut ruling = Ruling::new(Report::new(rule, len));
                ruling.loses_the_rest = is_lost_data;
                let damage = Damage::new(Kind::Insertion, [Splice::insert(len, padding)]);
                (damage, Some(ruling))
            }
        }
    }
}

impl Local {
    fn index(&self, save: &TagSave) -> usize {
        usize::from(self.entry) % save.entries.len()
    }

    fn ruled(&self, save: &TagSave) -> Ruled {
        let index = self.index(save);
        let span = save.span(index);
        let mut entry = save.entries[index].clone();
        let report = |rule| Ruling::new(Report::new(rule, span.start));
        let (splice, ruling) = match self.change {
            Change::Integer(integer) => {
                entry.integer = integer.to_string();
                return edit(save, index, &entry);
            }
            Change::DigitAdded(digit) => {
                let integer: i64 = entry.integer.parse().expect("an integer past 64 bits");
                entry.integer = (10 * integer + integer.signum() * i64::from(digit)).to_string();
                return edit(save, index, &entry);
            }
            Change::DigitRemoved => {
                let integer: i64 = entry.integer.parse().expect("an integer past 64 bits");
                entry.integer = (integer / 10).to_string();
                return edit(save, index, &entry);
            }
            Change::KeyLength(len) => {
                entry.key.resize(len, b'x');
                return edit(save, index, &entry);
            }
            Change::StringLength(len) => {
                entry.string.resize(len, b'x');
                return edit(save, index, &entry);
            }
            Change::Misspelt(spelling) => {
                entry.integer = spelling.into();
                let new = entry.encode();
                let report =
                    Report::new("tag/bad-integer", span.start + new.len() - spelling.len());
                let mut ruling = Ruling::new(report.saying(format_args!("found \"{spelling:.20}")));
                ruling.loses_the_rest = index + 1 == save.entries.len();
                (
                    Splice::new(span.clone(), new),
                    ruling.unparsed([index]).naming(&entry),
                )
            }
            // After an integer, the zero could as well be a digit that was typed after it.
            Change::LeadingZero => {
                let first = save.span(0).start;
                let ruling = Ruling::new(Report::new("tag/length-spelling", first));
                let ruling = ruling.read(0, Reading::Assumed(save.entries[0].clone()));
                let damage = Damage::new(Kind::Insertion, [Splice::insert(first, "0")]);
                return unless_by_chance(save, damage, 0..1, ruling);
            }
            Change::LetterInLength => {
                let ruling = report("tag/damaged-entry").unparsed([index]).naming(&entry);
                let ruling = ruling.resuming(save, index + 1, &entry.encode());
                (Splice::overwrite(span.start, b"q"), ruling)
            }
            Change::JunkBefore => {
                let junk = b"junk";
                let ruling = report("tag/damaged-entry").resuming(save, index, junk);
                (Splice::insert(span.start, junk), ruling)
            }
        };
        unless_by_chance(
            save,
            Damage::new(Kind::Edit, [splice]),
            index..index + 1,
            ruling,
        )
    }
}

fn edit(save: &TagSave, index: usize, entry: &Entry) -> Ruled {
    let damage = save.edit(index, entry);
    let bytes = damage.apply(save.bytes());
    let is_stale = length_of(entry) != length_of(&save.entries[index]);
    let is_settled = is_stale
        && !may_be_converted(&bytes)
        && decode(&bytes).is_none()
        && !has_length_in_key(save, index..index + 1);
    let ruling = is_settled.then(|| stale::ruling(save, index, entry, &bytes));
    (damage, ruling.flatten())
}

fn both(save: &TagSave, one: &Local, other: &Local) -> Ruled {
    let mut pair = [one, other];
    pair.sort_by_key(|local| local.index(save));
    let [earlier, later] = pair;
    let (first_damage, first) = earlier.ruled(save);
    let is_apart = earlier.index(save) + FAR_APART <= later.index(save);
    if !is_apart || matches!(later.change, Change::LeadingZero) {
        return (first_damage, first);
    }
    let (second_damage, second) = later.ruled(save);
    let moved_len = first_damage.apply(save.bytes()).len();
    let ruling = first.zip(second).map(|(mut ruling, second)| {
        for mut report in second.reports {
            report.offset = report.offset + moved_len - save.bytes().len();
            ruling.reports.push(report);
        }
        ruling.outcomes.extend(second.outcomes);
        ruling.notes.extend(second.notes);
        ruling.loses_the_rest = second.loses_the_rest;
        ruling
    });
    (first_damage.and(second_damage), ruling)
}

fn cut(save: &TagSave, at: usize) -> Ruled {
    let damage = Damage::new(Kind::Cut, [Splice::new(at..save.bytes().len(), [])]);
    let count = save.entries.len();
    let index = (0..count)
        .take_while(|&index| save.span(index).end <= at)
        .count();
    let span = save.span(index);
    let is_in_prefix = at < span.start;
    let report = Report::new(
        "tag/truncated-entry",
        if is_in_prefix { 0 } else { span.start },
    );
    let mut ruling = if at >= save.key_at(index) {
        Ruling::new(report.saying(format_args!("expected {} more", span.end - at)))
    } else if index > 0 {
        // The spare digits may be the end of the last integer.
        let grown = length_of(&save.entries[index - 1]) + at - span.start;
        Ruling::new(report.saying(format_args!("should be {grown}"))).unparsed([index - 1])
    } else {
        Ruling::new(report)
    };
    ruling.loses_the_rest = true;
    unless_by_chance(
        save,
        damage,
        index..index + 1,
        ruling.unparsed(index..count),
    )
}

fn zeros(save: &TagSave, zeroed: Range<usize>) -> Ruled {
    let damage = Damage::new(Kind::ZeroRun, [Splice::zeros(zeroed.clone())]);
    let bytes = damage.apply(save.bytes());
    let is_changed = |index: &usize| bytes[save.span(*index)] != save.bytes()[save.span(*index)];
    let touched: Vec<_> = (0..save.entries.len()).filter(is_changed).collect();
    let (Some(&first), Some(&last)) = (touched.first(), touched.last()) else {
        return (damage, None);
    };
    if zeroed.start < save.span(0).start {
        return (damage, None);
    }
    let unreadable = save.span(first).start..save.span(last).end;
    let ruling = Ruling::new(Report::new("file/zero-filled", unreadable.start)).unparsed(touched);
    let ruling = ruling.resuming(save, last + 1, &bytes[unreadable]);
    unless_by_chance(save, damage, first..last + 1, ruling)
}

fn as_text(save: &TagSave, transfers: &[Transfer]) -> Ruled {
    let bytes = save.bytes();
    let splices = transfers
        .iter()
        .flat_map(|transfer| transfer.splices(bytes));
    let damage = Damage::new(Kind::TextEditor, splices);
    let all = 0..save.entries.len();
    let mut ruling = Ruling::default();
    match transfers[0] {
        Transfer::FinalLf | Transfer::FinalCrlf => {
            let report = Report::new("tag/trailing-bytes", bytes.len());
            return (damage, Some(Ruling::new(report)));
        }
        Transfer::ByteOrderMark => ruling.reports.push(Report::new("tag/byte-order-mark", 0)),
        // What can be read of these before they are undone is not specified.
        Transfer::BareLfToCrlf
        | Transfer::WindowsToUtf8
        | Transfer::Utf16Little
        | Transfer::Utf16Big => return (damage, None),
        _ => {}
    }
    // Nothing shows that line ends which were CRLF already have not grown too.
    if may_be_converted(bytes) {
        return (damage, None);
    }
    let changed: Vec<_> = all
        .clone()
        .filter(|&index| damage.touches(&save.span(index)))
        .collect();
    // The digits that the last entry's length leaves over are also what a cut leaves of a length.
    // Before a length of one digit, such a digit makes the last entry look cut.
    let last = all.end - 1;
    let is_last_short = length_of(&save.entries[last]) < 10;
    let may_look_cut = |&first: &usize| first == last || first + 1 == last && is_last_short;
    if changed.first().is_some_and(may_look_cut) && transfers != [Transfer::NulToSpace] {
        return (damage, None);
    }
    if let Some(&first) = changed.first() {
        let start = damage
            .moved(&(save.span(first).start + 1..bytes.len()))
            .start
            - 1;
        ruling.reports.push(Report::new("file/text-editor", start));
    }
    ruling.is_undone = true;
    if transfers == [Transfer::NulToSpace] && !save.entries.iter().all(shows_its_zeros) {
        return (damage, None);
    }
    unless_by_chance(save, damage, all, ruling.unparsed(changed))
}

/// Whether the game's habits tell which spaces of an entry were its zeros.
fn shows_its_zeros(entry: &Entry) -> bool {
    let has_a_space = entry.key.contains(&b' ') || entry.string.contains(&b' ');
    let is_bare = entry.string.is_empty() && !entry.key.windows(2).any(|pair| pair == b"  ");
    is_bare || entry.string.to_ascii_lowercase() == entry.key || !has_a_space
}
