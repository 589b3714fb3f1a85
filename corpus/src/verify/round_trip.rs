//! A save comes back unchanged from everything that can hold it.

use anyhow::{Result, bail, ensure};
use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::{Contents, Findings};
use savecheck_difference::{Compare, clip};

use crate::typed;

/// A save's fields cover each of its bytes once. If it has no error, it also comes back byte for
/// byte: from JSON, and from each of the library's types that can hold it. An odd layout excuses
/// the bytes, and then the values must be equal.
///
/// # Errors
/// With the way by which it does not, and the first byte or field that differs.
pub fn round_trip(contents: &Contents, findings: &Findings) -> Result<()> {
    fields_cover_the_bytes(contents)?;
    if findings.first_error().is_some() {
        return Ok(());
    }
    let mut json = Vec::new();
    savecheck_ops::json::export(contents, &mut json)?;
    let mut ways = vec![("JSON", savecheck_ops::json::import(&json)?)];
    for (way, bytes) in typed::round_trips(contents)? {
        ways.push((way, Contents::new(contents.format, bytes)));
    }
    let has_odd_layout = findings
        .counts()
        .any(|(rule, _)| rule.id.starts_with("reload/"));
    // A slot's lumps all have the right root, so a wrong one does not come back from them.
    let is_misnamed = findings
        .counts()
        .any(|(rule, _)| rule.id == "rsav/root-name");
    for (way, back) in ways {
        if let Some(change) = savecheck_ops::diff::changes(contents, &back, None)?.first() {
            let change = clip(&change.to_string());
            bail!("it does not come back from {way}: {change}");
        }
        if has_odd_layout || is_misnamed {
            continue;
        }
        for (old, new) in contents.parts().into_iter().zip(back.parts()) {
            if let Some(difference) = new.bytes.difference(old.bytes) {
                let file = old.name.unwrap_or("it");
                bail!("{file} comes back changed from {way}:\n{difference}");
            }
        }
    }
    Ok(())
}

/// A snapshot has no offsets, so this is what holds them in place.
fn fields_cover_the_bytes(contents: &Contents) -> Result<()> {
    for part in contents.parts() {
        if part.bytes.len() > MAX_SAVE_BYTES {
            continue;
        }
        let file = part.name.unwrap_or("the file");
        let mut end = 0;
        let mut misplaced = None;
        part.fields(&mut |field| {
            let start = field.span.offset;
            if start != end && misplaced.is_none() {
                let path = clip(field.path);
                misplaced = Some(format!(
                    "expected `{path}` at byte {end}, found it at {start}"
                ));
            }
            end = field.span.range().end;
        });
        if let Some(misplaced) = misplaced {
            bail!("in {file}: {misplaced}");
        }
        let len = part.bytes.len();
        ensure!(
            end == len,
            "{file} has {len} bytes, but its fields have {end}"
        );
    }
    Ok(())
}
