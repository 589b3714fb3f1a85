//! The promises of `docs/hardening.md` that hold for every format and every operation.

use std::collections::BTreeMap;
use std::ops::Range;

use savecheck_codec::field::{Field, Role};
use savecheck_codec::{Contents, Data, Findings, Format, Part, Rule, Severity};

use crate::reference::paths::Located;
use crate::reference::reload::Offsets;
use crate::reference::schema::Fault;

/// How many findings of one rule a save lists.
pub const LISTED_PER_RULE: usize = 20;

/// The rule with this id. A misspelt id panics, so that no count of 0 can pass by mistake.
pub fn rule(id: &str) -> &'static Rule {
    let mut rules = savecheck_ops::check::rules();
    rules.find(|rule| rule.id == id).expect(id)
}

/// Runs `work`, which may hold at most 12 times its input in memory, plus a fixed amount.
#[track_caller]
pub fn within_budget<T>(input_len: usize, work: impl FnOnce() -> T) -> T {
    const BYTES_PER_INPUT_BYTE: usize = 12;
    /// For the schemas and the findings. The promise is 32 MB, which would hide any fault here.
    const FIXED: usize = 1 << 20;
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max as usize;
    assert!(
        peak <= FIXED + BYTES_PER_INPUT_BYTE * input_len,
        "{peak} bytes of memory for an input of {input_len}"
    );
    result.expect("the work has run")
}

/// The size of a save as an input. In a folder, that counts the names of its files too.
pub fn input_len(contents: &Contents) -> usize {
    match &contents.data {
        Data::File(bytes) => bytes.len(),
        Data::Folder(files) => {
            let files = files.iter();
            files.map(|(name, bytes)| name.len() + bytes.len()).sum()
        }
    }
}

/// Checks any bytes as a file of a format. See [`check_contents`].
pub fn check(format: &'static Format, bytes: &[u8]) -> Findings {
    check_contents(&Contents::new(format, bytes.to_vec()))
}

/// Checks any save within its memory, and holds the findings to their promises.
pub fn check_contents(contents: &Contents) -> Findings {
    let findings = within_budget(input_len(contents), || contents.check());
    assert_well_formed(&findings, |lump| contents.bytes(lump).len());
    let places = findings.iter().map(|one| (&one.lump, one.span.offset));
    assert!(places.is_sorted(), "out of order:{}", listing(&findings));
    findings
}

/// Each finding lies inside its file and is inert, and each rule lists 20 and counts the rest.
/// `len_of` gives the size of a slot's lump, or for `None` that of the file.
pub fn assert_well_formed(findings: &Findings, len_of: impl Fn(Option<&str>) -> usize) {
    for finding in findings {
        let len = len_of(finding.lump.as_deref());
        assert!(
            finding.span.range().end <= len,
            "past the file's {len} bytes: {finding}"
        );
        assert!(!finding.message.is_empty(), "no message: {finding}");
        assert!(
            !finding.to_string().contains(char::is_control),
            "unescaped text: {finding:?}"
        );
    }
    let omitted: Vec<_> = findings.omitted().collect();
    for (rule, total) in findings.counts() {
        let listed = findings.iter().filter(|one| one.rule == rule).count();
        assert_eq!(listed, total.min(LISTED_PER_RULE), "listed of {}", rule.id);
        let rest = omitted.iter().find(|(other, _)| *other == rule);
        let rest = rest.map(|&(_, count)| count);
        let expected = (total > listed).then_some(total - listed);
        assert_eq!(rest, expected, "omitted of {}", rule.id);
    }
    let severities = findings.iter().map(|finding| finding.rule.severity);
    assert_eq!(findings.worst(), severities.max());
}

/// Whether there is no error.
pub fn is_sound(findings: &Findings) -> bool {
    findings.worst() < Some(Severity::Error)
}

/// The findings, a line each.
pub fn listing(findings: &Findings) -> String {
    const SHOWN: usize = 12;
    let lines = findings.iter().take(SHOWN).map(|one| format!("\n  {one}"));
    lines.collect()
}

/// There is no error and no warning.
#[track_caller]
pub fn assert_conforms(findings: &Findings) {
    let is_clean = findings.worst() <= Some(Severity::Note);
    assert!(is_clean, "expected no fault, found{}", listing(findings));
}

/// One fault was planted: it is the one error or warning, and it starts at this byte.
#[track_caller]
pub fn assert_only(findings: &Findings, rule_id: &str, offset: usize) {
    let faults = findings.iter();
    let faults = faults.filter(|finding| finding.rule.severity > Severity::Note);
    let found = faults.map(|finding| (finding.rule.id, finding.span.offset));
    assert!(
        found.eq([(rule_id, offset)]),
        "expected only {rule_id} at byte {offset}, found{}",
        listing(findings)
    );
}

/// A finding that the reference expects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expected {
    /// The rule's id.
    pub rule: &'static str,
    /// Where it must be.
    pub bytes: Bytes,
    /// The path that it must name; `None` for any.
    pub field: Option<String>,
}

/// The bytes that a finding may point at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Bytes {
    /// Any among these.
    Within(Range<usize>),
    /// Exactly one of these.
    OneOf(Vec<Range<usize>>),
}

impl Bytes {
    fn admit(&self, span: &Range<usize>) -> bool {
        match self {
            Self::Within(bytes) => bytes.start <= span.start && span.end <= bytes.end,
            Self::OneOf(spans) => spans.contains(span),
        }
    }

    /// A fault is at a node's head or at its value, which may include its type.
    fn of_fault(fault: &Fault<'_>, node: &Offsets) -> Self {
        if let Some(index) = fault.byte {
            let len = fault.node.value.as_bytes().unwrap_or_default().len();
            let at = node.count - len + index;
            return Self::exactly(at..at + 1);
        }
        let head = node.size..node.children;
        let typed_value = node.kind..node.count;
        let value = node.kind + 1..node.count;
        match fault.rule {
            _ if fault.missing.is_some() => Self::exactly(head),
            "schema/wrong-type" | "schema/odd-type" => Self::exactly(typed_value),
            "schema/out-of-range" | "schema/unusual-value" => Self::exactly(value),
            "schema/unknown-node" | "schema/repeated-node" => Self::exactly(head),
            _ => Self::OneOf(vec![head, typed_value, value]),
        }
    }

    /// Just these.
    pub fn exactly(bytes: Range<usize>) -> Self {
        Self::OneOf(Vec::from([bytes]))
    }
}

impl Expected {
    /// A finding at exactly these bytes, which must name no particular path.
    pub fn at(rule: &'static str, bytes: Range<usize>) -> Self {
        Self {
            rule,
            bytes: Bytes::exactly(bytes),
            field: None,
        }
    }

    /// A finding anywhere among these bytes.
    pub fn within(rule: &'static str, bytes: Range<usize>) -> Self {
        Self {
            rule,
            bytes: Bytes::Within(bytes),
            field: None,
        }
    }

    /// The findings for the faults of a tree, given where its nodes are, parents first.
    pub fn of_faults(
        faults: &[Fault<'_>],
        located: &[Located<'_>],
        offsets: &[Offsets],
    ) -> Vec<Self> {
        // A finding shortens a path that has more steps than this, or a longer name.
        const MOST_STEPS: usize = 12;
        const LONGEST_NAME: usize = 60;
        let nodes = located.iter().map(|one| std::ptr::from_ref(one.node));
        let indices: BTreeMap<_, _> = nodes.zip(0..).collect();
        let expected = |fault: &Fault<'_>| {
            let index: usize = indices[&std::ptr::from_ref(fault.node)];
            let node = &located[index];
            let steps = [Some(node.path.as_str()), fault.missing].into_iter();
            let steps: Vec<_> = steps.flatten().filter(|step| !step.is_empty()).collect();
            let is_whole = node.route.len() <= MOST_STEPS
                && node.path.split('/').all(|step| step.len() <= LONGEST_NAME);
            Self {
                rule: fault.rule,
                bytes: Bytes::of_fault(fault, &offsets[index]),
                field: is_whole.then(|| steps.join("/")),
            }
        };
        faults.iter().map(expected).collect()
    }
}

/// The findings are exactly those expected: as many of each rule, each at its bytes and its path.
#[track_caller]
pub fn assert_findings(findings: &Findings, mut expected: Vec<Expected>) {
    let mut totals = BTreeMap::<_, usize>::new();
    for one in &expected {
        *totals.entry(one.rule).or_default() += 1;
    }
    for finding in findings {
        let span = finding.span.range();
        let matches = |one: &Expected| {
            let is_named = one.field.as_ref().is_none_or(|path| *path == finding.field);
            one.rule == finding.rule.id && one.bytes.admit(&span) && is_named
        };
        let Some(index) = expected.iter().position(matches) else {
            let instead = expected.iter().find(|one| one.rule == finding.rule.id);
            panic!("found {finding}\nexpected {instead:?}");
        };
        expected.swap_remove(index);
    }
    for (id, total) in totals {
        let found = findings.total(rule(id));
        let lacking = expected.iter().find(|one| one.rule == id);
        assert!(
            found == total,
            "expected {total} of {id}, found {found}; {lacking:?} is not among{}",
            listing(findings)
        );
    }
}

/// The fields cover each byte once and in order. Returns the file that they assemble into.
pub fn reassemble(format: &Format, part: Part<'_>) -> Option<Vec<u8>> {
    let mut assembler = format.assembler(part.name);
    let mut next = 0;
    let mut is_accepted = true;
    part.fields(&mut |field| {
        assert_eq!(field.span.offset, next, "{field:?}");
        assert!(!field.path.contains(char::is_control), "{field:?}");
        assert!(field.path.ends_with(field.step), "{field:?}");
        assert!(field.step.starts_with(field.name), "{field:?}");
        next += field.span.len;
        if matches!(field.role, Role::Data | Role::Encoding) {
            // A depth of 0 makes the assembler go by the whole path.
            is_accepted &= assembler.push(&Field { depth: 0, ..*field }).is_ok();
        }
    });
    assert_eq!(next, part.bytes.len(), "the end of the last field");
    assembler.finish().ok().filter(|_| is_accepted)
}

/// As [`reassemble`], for a save that is one file.
pub fn reassemble_file(format: &'static Format, bytes: &[u8]) -> Option<Vec<u8>> {
    reassemble(format, Part::new(format, bytes))
}

/// Output is UTF-8, and has no character but a line end on which a terminal would act.
#[track_caller]
pub fn assert_inert(output: &[u8]) -> &str {
    let text = str::from_utf8(output).expect("output that is not UTF-8");
    let mut lines = text.split('\n');
    let active = lines.find(|line| line.contains(char::is_control));
    assert!(active.is_none(), "a control character in {active:.200?}");
    text
}

/// Styled text without its colours, which must be all that a terminal would act on.
pub fn unstyled(text: &str) -> String {
    let plain = anstream::adapter::strip_str(text).to_string();
    // Only colours may have been taken out, and each of those starts with ESC and `[`.
    let is_colour = |after: &str| {
        let code = after.trim_start_matches(|c| matches!(c, '[' | ';' | '0'..='9'));
        after.starts_with('[') && code.starts_with('m')
    };
    assert!(text.split('\x1b').skip(1).all(is_colour), "{text:?}");
    assert_inert(text.replace('\x1b', "").as_bytes());
    plain
}
