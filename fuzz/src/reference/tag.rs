//! TAG, by the book.

/// A key, a string and the integer's digits.
pub type Entry = (Vec<u8>, Vec<u8>, String);

/// The entries of a file that has no error.
pub fn decode(file: &[u8]) -> Option<Vec<Entry>> {
    let mut rest = file.strip_prefix(b"ASSBF1.0").unwrap_or(file);
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let space = rest.iter().position(|&byte| byte == b' ')?;
        let length: usize = plain_number(&rest[..space])?.parse().ok()?;
        let (body, after) = rest[space + 1..].split_at_checked(length.checked_add(2)?)?;
        let [key, string, integer] = body.split(|&byte| byte == 0).collect::<Vec<_>>()[..] else {
            return None;
        };
        entries.push((key.to_vec(), string.to_vec(), plain_number(integer)?));
        rest = after;
    }
    Some(entries)
}

fn plain_number(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8(bytes.to_vec()).ok()?;
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let plain = !digits.is_empty()
        && digits.chars().all(|c| c.is_ascii_digit())
        && !digits.starts_with('0');
    (plain || text == "0").then_some(text)
}
