//! Makes a sound save from a damaged one, without guessing.

mod names;

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::field::Role;
use savecheck_codec::reload::{self, Tree};
use savecheck_codec::sav::layout::{INV_MODE, SLOT_BYTES, VERSION};
use savecheck_codec::slot::{self, Files};
use savecheck_codec::text::{excerpt, plural, printable};
use savecheck_codec::{Findings, file_rules, rsav, sav, tag};

use crate::Contents;

/// What a repair may do beyond the certain.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Trust a slot's lumps as they are, and write a manifest for them.
    pub new_manifest: bool,
}

/// A save that has no error, and how it came about.
#[derive(Debug)]
#[non_exhaustive]
pub struct Repaired {
    /// The save.
    pub contents: Contents,
    /// A phrase for each thing that was put right.
    pub recovered: Vec<String>,
    /// A phrase for each thing that is not in the new save.
    pub gone: Vec<String>,
}

#[derive(Default)]
struct Log {
    recovered: Vec<String>,
    gone: Vec<String>,
}

impl Log {
    /// Lists the findings that the repair does away with.
    fn mended(&mut self, findings: &Findings, is_mended: impl Fn(&str) -> bool) {
        self.recovered.extend(
            findings
                .iter()
                .filter(|finding| is_mended(finding.rule.id))
                .map(|finding| {
                    let field = if finding.field.is_empty() {
                        String::new()
                    } else {
                        format!(", in `{}`", finding.field)
                    };
                    format!("byte {}{field}: {}", finding.span.offset, finding.message)
                }),
        );
        let omitted = findings.omitted().filter(|(rule, _)| is_mended(rule.id));
        self.recovered
            .extend(omitted.map(|(rule, count)| format!("{count} more of {}", rule.id)));
    }
}

/// Repairs a save. One with nothing to mend comes back unchanged.
///
/// # Errors
/// If the damage leaves more than one answer, or none.
pub fn repair(contents: &Contents, options: Options) -> Result<Repaired> {
    let (findings, mut log) = (contents.check(), Log::default());
    let repaired = match contents {
        Contents::Slot(files) => Contents::Slot(repair_slot(files, &findings, options, &mut log)?),
        Contents::File(format, bytes) => {
            ensure!(!options.new_manifest, "only a slot has a manifest");
            let repaired = match format.name {
                name if name == tag::FORMAT.name => repair_tag(bytes, &findings, &mut log),
                name if name == sav::FORMAT.name => repair_legacy(bytes, &findings, &mut log),
                name if name == rsav::FORMAT.name => {
                    repair_reload(bytes, true, &findings, &mut log)
                }
                name if name == reload::FORMAT.name => {
                    repair_reload(bytes, false, &findings, &mut log)
                }
                name => bail!("a {name} file cannot be repaired"),
            };
            let cause = findings
                .first_error()
                .map(ToString::to_string)
                .unwrap_or_default();
            Contents::File(
                format,
                repaired.with_context(|| format!("cannot repair {cause}"))?,
            )
        }
    };
    if let Some(error) = repaired.check().first_error() {
        bail!("cannot repair {error}: {}", error.rule.advice);
    }
    Ok(Repaired {
        contents: repaired,
        recovered: log.recovered,
        gone: log.gone,
    })
}

fn repair_tag(bytes: &[u8], findings: &Findings, log: &mut Log) -> Result<Vec<u8>> {
    use tag::rules::{BYTE_ORDER_MARK, LENGTH_SPELLING, STALE_LENGTH, TRAILING_BYTES};
    let document = tag::decode(bytes).value;
    if findings.first_error().is_some() {
        let mended = [
            &STALE_LENGTH,
            &LENGTH_SPELLING,
            &TRAILING_BYTES,
            &BYTE_ORDER_MARK,
        ];
        let is_mended = |id: &str| mended.iter().any(|rule| rule.id == id);
        ensure!(
            document.entries().len() > 0,
            "no entry is whole and beyond doubt"
        );
        log.mended(findings, is_mended);
        (tag::FORMAT.fields)(bytes, &mut |field| {
            let was_only_padding = findings
                .iter()
                .any(|finding| finding.span == field.span && is_mended(finding.rule.id));
            if field.role == Role::Unparsed && !was_only_padding {
                let (len, text) = (
                    plural(field.span.len, "byte"),
                    excerpt(&bytes[field.span.range()]),
                );
                log.gone.push(format!(
                    "{len} from byte {}, damaged or in doubt: \"{text}\"",
                    field.span.offset
                ));
            }
        });
        if findings.total(&tag::rules::TRUNCATED_ENTRY) + findings.total(&file_rules::ZERO_FILLED)
            > 0
        {
            log.gone.push("if it was cut, whatever followed; after an edit, add the entry again with `savecheck set`".into());
        }
        log.recovered
            .push(format!("whole entries: {}", document.entries().len()));
    }
    Ok(document.encode()?)
}

fn repair_reload(
    bytes: &[u8],
    is_rsav: bool,
    findings: &Findings,
    log: &mut Log,
) -> Result<Vec<u8>> {
    let document = reload::decode(bytes).value;
    ensure!(
        document.has_all_nodes(),
        "some nodes are unreadable or gone; restore a backup"
    );
    let is_cut =
        findings.total(&reload::rules::TRUNCATED) + findings.total(&file_rules::ZERO_FILLED) > 0;
    log.mended(findings, |id| {
        id.starts_with("reload/") && id != reload::rules::TRUNCATED.id
    });
    if document.is_whole() {
        return Ok(Tree::from(&document).encode()?);
    }
    ensure!(
        is_cut && is_rsav,
        "some nodes have lost their names; restore a backup"
    );
    let names = names::infer(&document)?;
    let inferred = plural(names.len() - document.names().len(), "name");
    log.recovered.push(format!(
        "{inferred} cut from the name table, where the schema leaves one answer"
    ));
    Ok(document.encode_with_names(&names)?)
}

fn repair_legacy(bytes: &[u8], findings: &Findings, log: &mut Log) -> Result<Vec<u8>> {
    let mut bytes = bytes;
    if findings.total(&sav::rules::TRUNCATED_SLOT) > 0 {
        bytes = &bytes[..bytes.len() / SLOT_BYTES * SLOT_BYTES];
        ensure!(
            sav::slots(bytes).any(sav::LegacySlot::is_used),
            "no save in the file is whole"
        );
        log.gone.push(format!(
            "slot {}, which is cut short",
            bytes.len() / SLOT_BYTES
        ));
    }
    let mut file = sav::LegacyFile::decode(bytes);
    let has_loss = findings.total(&sav::rules::INVENTORY_LOST)
        + findings.total(&sav::rules::GLOBAL_SIGN_LOST)
        > 0;
    let is_early = |slot: &sav::LegacySlot<'_>| {
        slot.word(VERSION.word) == 3 && slot.marker() == sav::Marker::Early
    };
    for slot in sav::slots(bytes).filter(|slot| has_loss && is_early(slot)) {
        (INV_MODE.word..INV_MODE.end())
            .try_for_each(|word| file.set_word(slot.index(), word, 0))?;
        slot.globals()
            .try_for_each(|(id, value)| file.set_global(slot.index(), id, value))?;
        let (items, negative) = (
            slot.inventory().count(),
            slot.globals().filter(|(_, value)| *value < 0).count(),
        );
        let (items, negative) = (
            plural(items, "inventory slot"),
            plural(negative, "negative global"),
        );
        log.recovered.push(format!(
            "slot {}: {items} and {negative}, for today's engine",
            slot.index()
        ));
    }
    Ok(file.encode())
}

fn repair_slot(
    files: &Files,
    findings: &Findings,
    options: Options,
    log: &mut Log,
) -> Result<Files> {
    let lump_set = slot::LumpSet::of(files);
    let (mut lumps, strays): (Files, Files) = files
        .clone()
        .into_iter()
        .partition(|(name, _)| lump_set.has(name));
    for name in strays.keys() {
        match [slot::STAGING, slot::PENDING]
            .iter()
            .position(|journal| journal == name)
        {
            Some(0) => log
                .recovered
                .push("the save from before an interrupted one".into()),
            Some(_) => log
                .recovered
                .push("the new save, from an interrupted writer's journal".into()),
            None => log.gone.push(format!(
                "{}, which is no lump and stays where it is",
                printable(name)
            )),
        }
    }
    if findings.total(&slot::rules::NO_README) > 0 {
        lumps.insert(slot::README.into(), slot::README_TEXT.into());
        log.recovered.push(slot::README.into());
    }
    if options.new_manifest && findings.first_error().is_some() {
        slot::reseal(&mut lumps)?;
        log.recovered
            .push("a new manifest, which vouches for the lumps as they are".into());
        for finding in findings {
            if *finding.rule == slot::rules::MISSING_LUMP {
                log.gone.extend(
                    finding
                        .lump
                        .as_deref()
                        .map(|lump| printable(lump).to_string()),
                );
            } else if [&slot::rules::BAD_MANIFEST, &slot::rules::NO_MANIFEST]
                .contains(&finding.rule)
            {
                log.gone
                    .push("any fingerprints that the old manifest held and no longer shows".into());
            }
        }
    }
    Ok(lumps)
}
