//! Corrects the count at the start of the name table.

use super::check::{check, decode};
use super::vli;
use crate::limits::MAX_NAMES;

/// The file with another count of names, if just one such change leaves it without a finding.
///
/// The count is taken from the nodes, as the highest index that they use, and has to agree with the
/// names that fill the rest of the file. So it has two witnesses.
pub fn recount_names(bytes: &[u8]) -> Option<Vec<u8>> {
    let document = decode(bytes).value;
    let count = usize::from(document.heads().map(|head| head.name).max()?);
    if !document.has_all_nodes() || count > MAX_NAMES {
        return None;
    }
    let start = document.nodes_end;
    drop(document);

    let mut field = [0; _];
    let len = vli::put(&mut field, 0, count);
    // Damage either changed the count in place, or put a number of another width there.
    let (_, stated_end) = vli::read(bytes, start)?;
    let mend = |old_end: usize| {
        let mended = [&bytes[..start], &field[..len], bytes.get(old_end..)?].concat();
        (mended != bytes && check(&mended).is_empty()).then_some(mended)
    };
    let mut mends = [start + len, stated_end].into_iter().filter_map(mend);
    let first = mends.next()?;
    // A byte that was added before the count, or that a wider count ends with, can also pass for
    // the length of a longer first name.
    let mut rivals = mends.chain(mend(start + len + 1));
    rivals.all(|rival| rival == first).then_some(first)
}
