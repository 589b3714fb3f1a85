//! What must hold, whatever the input.

pub(crate) mod convert;
pub(crate) mod edit;
pub(crate) mod game;
pub(crate) mod reload;
pub(crate) mod repair;
pub(crate) mod rsav;
pub(crate) mod sav;
pub(crate) mod slot;
pub(crate) mod store;
pub(crate) mod tag;
pub(crate) mod tools;
mod values;

use arbitrary::{Result, Unstructured};
use savecheck_codec::field::{Field, Role};
use savecheck_codec::{Contents, Findings, Format, Part, Rule, Severity};

/// The rule with this id. A misspelt id panics, so that no count of 0 can pass by mistake.
fn rule(id: &str) -> &'static Rule {
    let mut rules = savecheck_ops::check::rules();
    rules.find(|rule| rule.id == id).expect(id)
}

/// Runs a body that reads its input as choices.
fn with_choices(data: &[u8], body: impl FnOnce(&mut Unstructured<'_>) -> Result<()>) {
    body(&mut Unstructured::new(data)).expect("the generators never run out of choices");
}

/// Runs `work`, which may hold at most a fixed multiple of the input in memory at any moment.
fn within_budget<T>(input_len: usize, work: impl FnOnce() -> T) -> T {
    const BYTES_PER_INPUT_BYTE: usize = 48;
    /// The schemas, and the findings up to their cap.
    const FIXED: usize = 512 << 10;
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max as usize;
    assert!(
        peak <= FIXED + BYTES_PER_INPUT_BYTE * input_len,
        "{peak} bytes for an input of {input_len}"
    );
    result.expect("the work has run")
}

/// Checks any bytes, and holds the findings to their promises.
fn check(format: &'static Format, bytes: &[u8]) -> Findings {
    let contents = Contents::new(format, bytes.to_vec());
    let findings = within_budget(bytes.len(), || contents.check());
    assert_well_formed(&findings, |_| bytes.len());
    findings
}

fn assert_well_formed(findings: &Findings, len_of: impl Fn(Option<&str>) -> usize) {
    for finding in findings {
        assert!(
            finding.span.range().end <= len_of(finding.lump.as_deref()),
            "outside the input: {finding}"
        );
        assert!(!finding.message.is_empty());
        assert!(
            !finding.to_string().contains(char::is_control),
            "unescaped text: {finding:?}"
        );
    }
}

fn is_sound(findings: &Findings) -> bool {
    findings.first_error().is_none()
}

fn assert_conforms(findings: &Findings) {
    assert!(findings.worst() <= Some(Severity::Note), "{findings:#?}");
}

/// One fault was planted: it is the one thing reported, and at these bytes.
fn assert_only(findings: &Findings, rule: &Rule, place: std::ops::RangeInclusive<usize>) {
    let faults: Vec<_> = findings
        .iter()
        .filter(|finding| finding.rule.severity > Severity::Note)
        .collect();
    let as_planted =
        matches!(faults[..], [fault] if fault.rule == rule && place.contains(&fault.span.offset));
    assert!(
        as_planted,
        "planted {} at {place:?}, got {faults:#?}",
        rule.id
    );
}

/// The fields cover each byte once and in order. Returns the file that they assemble into.
fn reassemble(format: &Format, part: Part<'_>) -> Option<Vec<u8>> {
    let mut assembler = format.assembler(part.name);
    let mut next = 0;
    let mut accepted = true;
    part.fields(&mut |field| {
        assert_eq!(field.span.offset, next, "{field:?}");
        assert!(!field.path.contains(char::is_control));
        assert!(field.path.ends_with(field.step), "{field:?}");
        assert!(field.step.starts_with(field.name), "{field:?}");
        next += field.span.len;
        if matches!(field.role, Role::Data | Role::Encoding) {
            // A depth of 0 makes the assembler go by the whole path.
            accepted &= assembler.push(&Field { depth: 0, ..*field }).is_ok();
        }
    });
    assert_eq!(next, part.bytes.len());
    assembler.finish().ok().filter(|_| accepted)
}

fn reassemble_file(format: &'static Format, bytes: &[u8]) -> Option<Vec<u8>> {
    reassemble(format, Part::new(format, bytes))
}
