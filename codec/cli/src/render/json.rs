use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::{Report, Status};

/// Escapes what JSON allows and a terminal or an HTML page would act on.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_active = |c: char| c.is_control() || c == '<';
        if text.bytes().all(|byte| byte < 0x7f && byte != b'<') {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| {
            if is_active(c) {
                write!(out, "\\u{:04x}", u32::from(c))
            } else {
                write!(out, "{c}")
            }
        })
    }
}

/// Writes a value on one line, with no line end.
pub(crate) fn write(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Inert))?)
}

pub(crate) fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    write(&mut out, value)?;
    writeln!(out)
}

#[derive(Serialize)]
pub(crate) struct Line<'a> {
    path: Cow<'a, str>,
    format: &'static str,
    status: Status,
    findings: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    omitted: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'static str,
    severity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lump: Option<&'a str>,
    offset: usize,
    len: usize,
    field: &'a str,
    message: &'a str,
}

impl<'a> From<Report<'a>> for Line<'a> {
    fn from(report: Report<'a>) -> Self {
        let findings = report.findings().map(|(severity, finding)| Entry {
            rule: finding.rule.id,
            severity: severity.name(),
            lump: finding.lump.as_deref(),
            offset: finding.span.offset,
            len: finding.span.len,
            field: &finding.field,
            message: &finding.message,
        });
        Self {
            path: report.path.to_string_lossy(),
            format: report.format,
            status: report.status(),
            findings: findings.collect(),
            omitted: report
                .omitted()
                .map(|(rule, _, count)| (rule.id, count))
                .collect(),
        }
    }
}
