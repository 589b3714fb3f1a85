//! What an edit promises of any save.

use savecheck_codec::Contents;
use savecheck_ops::edit::{self, Edit};

use super::is_sound;
use super::values::{self, Readable, Stored};
use crate::seeds::contents;

/// Setting one integer either is refused, or changes that one and leaves every other value alone.
pub fn edit(data: &[u8]) {
    let Some(contents) = contents(data) else {
        return;
    };
    let old = values::of(&contents);
    let is_integer = |value: &&Readable| matches!(value.stored, Stored::Int(_));
    // Legacy text with junk in it is listed word by word. Mending a word makes it one value again.
    let is_in_text = |value: &&Readable| value.path.contains("/word[");
    let mut integers: Vec<_> = old.iter().filter(is_integer).collect();
    integers.retain(|value| !is_in_text(value));
    // The whole input is the save, so the choices come from the sum of its bytes.
    let choice: usize = data.iter().map(|&byte| usize::from(byte)).sum();
    let Some(index) = choice.checked_rem(integers.len()) else {
        return;
    };
    let path = &integers[index].path;
    let wanted = [1, 2, 3, 200, -1, 70_000, 1 << 40][choice / integers.len() % 7];

    let text = wanted.to_string();
    let edits = [Edit {
        path,
        value: Some(&text),
    }];
    let Ok(edited) = edit::apply(&contents, &edits, edit::Options::default()) else {
        return;
    };
    assert!(is_sound(&edited.contents.check()) || !is_sound(&contents.check()));
    assert_reads(&edited.contents, path, wanted);

    let new = values::of(&edited.contents);
    let removed = values::missing(&old, &new);
    let added = values::missing(&new, &old);
    for differences in [&removed, &added] {
        assert!(differences.len() <= 1, "{path}: {differences:#?}");
        for value in differences {
            assert_eq!(value.path, *path);
        }
    }
    if let ([removed], [added]) = (&removed[..], &added[..]) {
        assert_eq!(removed.string, added.string);
    }
    let changed = &edited.account.changed.listed;
    assert_eq!(changed.len(), added.len(), "{path}: {changed:#?}");
}

fn assert_reads(contents: &Contents, path: &str, wanted: i64) {
    let mut line = Vec::new();
    edit::get(contents, path, edit::Options::default(), &mut line).unwrap();
    assert_eq!(String::from_utf8(line).unwrap(), format!("{wanted}\n"));
}
