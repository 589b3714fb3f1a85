//! A report as one JSON object.

use std::borrow::Cow;
use std::collections::BTreeMap;

use savecheck_codec::{Finding, Severity};
use serde::{Serialize, Serializer};

use super::verdict::{Report, Status};

#[derive(Serialize)]
struct ReportJson<'a> {
    path: Cow<'a, str>,
    format: &'static str,
    status: Status,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    incomplete: bool,
    findings: Vec<FindingJson<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    omitted: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
pub(crate) struct FindingJson<'a> {
    rule: &'static str,
    severity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lump: Option<&'a str>,
    offset: usize,
    len: usize,
    field: &'a str,
    message: &'a str,
}

impl<'a> FindingJson<'a> {
    pub(crate) fn new(finding: &'a Finding, severity: Severity) -> Self {
        Self {
            rule: finding.rule.id,
            severity: severity.name(),
            lump: finding.lump.as_deref(),
            offset: finding.span.offset,
            len: finding.span.len,
            field: &finding.field,
            message: &finding.message,
        }
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let findings = self
            .listed()
            .map(|(severity, finding)| FindingJson::new(finding, severity));
        let omitted = self
            .omitted()
            .map(|omitted| (omitted.rule.id, omitted.count));
        let json = ReportJson {
            path: self.path.to_string_lossy(),
            format: self.format,
            status: self.status(),
            incomplete: self.incompleteness().is_some(),
            findings: findings.collect(),
            omitted: omitted.collect(),
        };
        json.serialize(to)
    }
}
