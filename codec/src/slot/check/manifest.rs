//! Checks the manifest by itself.

use super::crc::{self, Damage};
use crate::reload::{self, Document};
use crate::schema::{self, Scope};
use crate::slot::manifest::{self, FORMAT_VERSION, SCHEMA};
use crate::slot::rules;
use crate::{Decoded, Findings, Span, Value};

/// Decodes the manifest. Damage to it is one finding, however it shows.
pub(in crate::slot) fn read(bytes: &[u8]) -> Decoded<Document<'_>> {
    let mut decoded = reload::decode_checked(bytes);
    let document = &decoded.value;
    let findings = &mut decoded.findings;
    if let Some(damage) = damage(bytes, document, findings) {
        *findings = Findings::default();
        findings.add(&rules::BAD_MANIFEST, damage.span, "", damage.message);
    } else if let Some(version) = document.root().and_then(|root| root.child("version"))
        && let Value::Int(found) = version.value()
        && found > FORMAT_VERSION
    {
        let message = format_args!("expected version {FORMAT_VERSION}, found {found}");
        findings.add(&rules::NEWER_VERSION, version.value_span(), "", message);
    } else {
        schema::check(document, &SCHEMA, Scope::WHOLE, findings);
    }
    schema::name_fields(document, Some(&SCHEMA), findings);
    decoded
}

fn damage(bytes: &[u8], document: &Document<'_>, findings: &Findings) -> Option<Damage> {
    if let Some(error) = findings.first_error() {
        return Some(Damage {
            span: error.span,
            message: error.message.clone(),
        });
    }
    let Some(field) = manifest::checksum_range(document) else {
        return Some(Damage {
            span: Span::default(),
            message: "expected a checksum of 4 bytes, found none".into(),
        });
    };
    let stored = u32::from_le_bytes(*bytes[field.start..].first_chunk()?);
    let actual = manifest::checksum_of(bytes, field.clone());
    crc::mismatch(stored, actual, bytes.len(), field.into())
}
