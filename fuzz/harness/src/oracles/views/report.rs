//! The reports of `check`, against a plain model of what the user's policy makes of findings.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::Findings;
use savecheck_ops::report::{JunitCase, Policy, Prospects, Report, Tally, write_junit};
use savecheck_ops::write_json_line;
use serde_json::{Value as Json, json};

use super::annotations::assert_annotations;
use super::dump::glyphs;
use crate::expect::same_items;
use crate::generate::edges::{self, one_in};
use crate::oracles::promises::{LISTED_PER_RULE, assert_inert, rule, unstyled};

/// Rules of each severity, and whether each keeps other checks from running.
const RULES: [(&str, &str, bool); 7] = [
    ("tag/duplicate-key", "warning", false),
    ("schema/unknown-node", "warning", false),
    ("schema/obsolete-node", "note", false),
    ("schema/hero-default", "note", false),
    ("schema/out-of-range", "error", false),
    ("reload/truncated", "error", true),
    (AGAINST_A_GAME, "warning", false),
];

/// A finding against a game is shown without its bytes and their offset.
const AGAINST_A_GAME: &str = "game/missing-item";

const FILE_LEN: usize = 100;
const INCOMPLETE: &str = "not fully checked";

/// Findings in a save of any name, and a policy. A rule is given by its place in `RULES`.
#[derive(Debug)]
pub struct Run {
    name: String,
    lump: Option<&'static str>,
    found: Vec<Found>,
    denied: Vec<usize>,
    allowed: Vec<usize>,
    denies_warnings: bool,
    shows_notes: bool,
}

#[derive(Debug)]
struct Found {
    rule: usize,
    bytes: Range<usize>,
    times: usize,
}

impl Arbitrary<'_> for Run {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let any_rule = |u: &mut Unstructured<'_>| u.choose_index(RULES.len());
        let found = edges::list(u, 2, |u| {
            let start = u.int_in_range(0..=FILE_LEN)?;
            Ok(Found {
                rule: any_rule(u)?,
                bytes: start..start + edges::length(u, FILE_LEN - start)?,
                times: *u.choose(&[1, 1, 1, 2, 19, 20, 21])?,
            })
        })?;
        let mut name: String = edges::bytes(u, 20)?.into_iter().map(char::from).collect();
        name += u.choose(&["s", "s", "\u{fffe}", "\n::error::s", "##[error]s", "%0A,s"])?;
        Ok(Self {
            name,
            lump: one_in(u, 4)?.then_some("gen.bin"),
            found,
            denied: edges::list(u, 1, any_rule)?,
            allowed: edges::list(u, 1, any_rule)?,
            denies_warnings: u.arbitrary()?,
            shows_notes: u.arbitrary()?,
        })
    }
}

/// A finding as a report must give it.
pub(super) struct Listed {
    pub(super) rule: &'static str,
    pub(super) severity: &'static str,
    bytes: Range<usize>,
}

/// What every form of report must say.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) listed: Vec<Listed>,
    /// For each rule that passed its cap: its severity, and the count of the rest.
    pub(super) omitted: BTreeMap<&'static str, (&'static str, usize)>,
    notes: usize,
    pub(super) is_incomplete: bool,
    status: &'static str,
}

impl Run {
    fn severity(&self, rule: usize) -> &'static str {
        match RULES[rule].1 {
            _ if self.denied.contains(&rule) => "error",
            "warning" if self.denies_warnings => "error",
            own => own,
        }
    }

    fn verdict(&self) -> Verdict {
        let mut verdict = Verdict::default();
        let mut counts = [0; RULES.len()];
        for found in &self.found {
            let rule = RULES[found.rule].0;
            let severity = self.severity(found.rule);
            for _ in 0..found.times {
                counts[found.rule] += 1;
                if self.allowed.contains(&found.rule) {
                    continue;
                }
                verdict.notes += usize::from(severity == "note");
                if counts[found.rule] > LISTED_PER_RULE {
                    verdict.omitted.entry(rule).or_insert((severity, 0)).1 += 1;
                    continue;
                }
                verdict.listed.push(Listed {
                    rule,
                    severity,
                    bytes: found.bytes.clone(),
                });
            }
        }
        let is_broken = |rule: &usize| counts[*rule] > 0;
        let mut allowed = self.allowed.iter().copied().filter(is_broken);
        let is_cut = (0..RULES.len()).filter(is_broken).any(|rule| RULES[rule].2);
        verdict.is_incomplete = is_cut && allowed.any(|rule| RULES[rule].1 == "error");

        let has = |severity| verdict.listed.iter().any(|one| one.severity == severity);
        verdict.status = if has("error") || verdict.is_incomplete && self.denies_warnings {
            "error"
        } else if has("warning") || verdict.is_incomplete {
            "warning"
        } else {
            "ok"
        };
        verdict
    }
}

/// The status, the JSON, the JUnit report, the annotations and the text all say what the policy
/// makes of the findings.
pub fn reports_agree_with_the_findings(run: &Run) {
    let mut own = Findings::default();
    for found in &run.found {
        for _ in 0..found.times {
            own.add(rule(RULES[found.rule].0), found.bytes.clone(), "a/b", "why");
        }
    }
    let mut findings = Findings::default();
    findings.absorb(own, run.lump);
    let rules = |places: &[usize]| places.iter().map(|&at| rule(RULES[at].0)).collect();
    let policy = Policy {
        denied: rules(&run.denied),
        allowed: rules(&run.allowed),
        deny_warnings: run.denies_warnings,
    };
    let report = Report {
        path: Path::new(&run.name),
        format: "rsav",
        findings: &findings,
        policy: &policy,
    };
    let verdict = run.verdict();
    assert_eq!(report.status().name(), verdict.status);
    assert_eq!(report.notes(), verdict.notes, "the count of notes");
    assert_json(report, run, &verdict);
    assert_junit(report, &verdict);
    assert_text(report, run, &verdict);
    assert_annotations(report, &verdict, run.shows_notes);
    assert_tally(report, &verdict);
}

fn assert_json(report: Report<'_>, run: &Run, verdict: &Verdict) {
    let findings = verdict.listed.iter().map(|one| {
        let mut object = json!({
            "rule": one.rule,
            "severity": one.severity,
            "offset": one.bytes.start,
            "len": one.bytes.len(),
            "field": "a/b",
            "message": "why",
        });
        if let Some(lump) = run.lump {
            object["lump"] = lump.into();
        }
        object
    });
    let mut expected = json!({
        "path": run.name,
        "format": "rsav",
        "status": verdict.status,
        "findings": findings.collect::<Json>(),
    });
    if verdict.is_incomplete {
        expected["incomplete"] = true.into();
    }
    for (rule, &(_, count)) in &verdict.omitted {
        expected["omitted"][rule] = count.into();
    }
    let mut line = Vec::new();
    write_json_line(&mut line, &report).unwrap();
    let found: Json = serde_json::from_str(assert_inert(&line)).unwrap();
    let [expected, found] = [&expected, &found].map(|one| one.as_object().unwrap());
    same_items("the JSON", expected, found);
}

fn assert_junit(report: Report<'_>, verdict: &Verdict) {
    let unreadable = JunitCase::unreadable(report.path, &report.path.to_string_lossy());
    let mut xml = Vec::new();
    write_junit(vec![report.into(), unreadable], &mut xml).unwrap();
    let xml = roxmltree::Document::parse(assert_inert(&xml)).expect("well-formed XML");
    let all = |name| {
        xml.descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    let is_failure = verdict.status == "error";
    let is_skipped = verdict.is_incomplete && !is_failure;
    let counts = ["testcase", "error", "failure", "skipped"].map(|name| all(name).count());
    assert_eq!(
        counts,
        [2, 1, usize::from(is_failure), usize::from(is_skipped)]
    );

    let first_error = verdict.listed.iter().find(|one| one.severity == "error");
    let kind = all("failure").find_map(|node| node.attribute("type"));
    assert_eq!(kind, first_error.map(|one| one.rule));

    let output = all("system-out").find_map(|node| node.text());
    let mut lines = output.unwrap_or_default().lines();
    for one in &verdict.listed {
        let start = format!(
            "{}[{}] at byte {} ",
            one.severity, one.rule, one.bytes.start
        );
        let line = lines.next().unwrap_or_default();
        assert!(line.starts_with(&start), "expected {start}, found {line}");
    }
    let rest: Vec<_> = lines.collect();
    for (rule, (_, count)) in &verdict.omitted {
        let line = format!("and {count} more of {rule}");
        assert!(rest.contains(&&*line), "expected {line}, found {rest:?}");
    }
    let closing_lines = verdict.omitted.len() + usize::from(verdict.is_incomplete);
    assert_eq!(rest.len(), closing_lines, "{rest:?}");
}

fn assert_text(report: Report<'_>, run: &Run, verdict: &Verdict) {
    let file: Vec<u8> = (0..FILE_LEN).map(|at| (at * 7 + 3) as u8).collect();
    let bytes_of = |lump: Option<&str>| if lump == run.lump { &file[..] } else { &[] };
    let text = unstyled(
        &report
            .human(bytes_of, &Prospects::default(), run.shows_notes)
            .to_string(),
    );
    let mut lines = text.lines().peekable();
    let mut advised = Vec::new();
    let is_shown = |severity| run.shows_notes || severity != "note";
    for one in verdict.listed.iter().filter(|one| is_shown(one.severity)) {
        let mut block = vec![lines.next().expect("a finding is not shown")];
        let heading = format!("{}[{}]: ", one.severity, one.rule);
        assert!(block[0].starts_with(&heading), "{heading} in {block:?}");
        if one.severity != "note" {
            block.extend(lines.by_ref().take_while(|line| !line.is_empty()));
            let marked = if one.rule == AGAINST_A_GAME {
                0..0
            } else {
                one.bytes.clone()
            };
            assert_excerpt(&block[2..], &file, &marked);
            let has_advice = block
                .iter()
                .any(|line| line.contains(rule(one.rule).advice));
            assert_eq!(has_advice, !advised.contains(&one.rule), "{block:#?}");
            advised.push(one.rule);
        }
        let block = block.join("\n");
        let lump = run.lump.unwrap_or_default();
        let place = match one.rule {
            AGAINST_A_GAME => format!("{lump}, in `a/b`"),
            _ => format!("{lump}, byte {0} ({0:#x}), in `a/b`", one.bytes.start),
        };
        assert!(block.contains(&place) && block.contains("why"), "{block}");
    }
    let rest: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let omitted = verdict.omitted.iter();
    let omitted: Vec<_> = omitted.filter(|(_, (level, _))| is_shown(level)).collect();
    for (rule, (severity, count)) in &omitted {
        let start = format!("{severity}[{rule}]: and {count} more in ");
        assert!(rest.iter().any(|line| line.starts_with(&start)), "{rest:?}");
    }
    let incomplete = rest.iter().filter(|line| line.contains(INCOMPLETE)).count();
    assert_eq!(incomplete, usize::from(verdict.is_incomplete), "{rest:?}");
    assert_eq!(rest.len(), omitted.len() + incomplete, "{rest:?}");
}

/// Each row has the file's bytes, and the carets are under those at fault, for up to three rows.
fn assert_excerpt(lines: &[&str], file: &[u8], bytes: &Range<usize>) {
    const ROW: usize = 16;
    let mut row_start = 0;
    let mut marked = Vec::new();
    for (gutter, rest) in lines.iter().filter_map(|line| line.split_once(" | ")) {
        let Ok(offset) = usize::from_str_radix(gutter, 16) else {
            let carets = rest.match_indices("^^");
            marked.extend(carets.map(|(column, _)| row_start + column / 3));
            continue;
        };
        row_start = offset;
        let row = &file[offset..file.len().min(offset + ROW)];
        let digits: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
        assert_eq!(rest, format!("{digits:48} {}", glyphs(row)).trim_end());
    }
    // A finding about the file as a whole has no bytes, and an empty span marks a place.
    let end = if bytes.end == 0 {
        0
    } else {
        bytes.end.max(bytes.start + 1)
    };
    let last_row_end = (bytes.start / ROW + 3) * ROW;
    same_items("the carets", bytes.start..end.min(last_row_end), marked);
}

fn assert_tally(report: Report<'_>, verdict: &Verdict) {
    let mut tally = Tally {
        unreadable: 2,
        skipped: 5,
        hidden_notes: 7,
        ..Tally::default()
    };
    tally.add(report.status());
    let group = match verdict.status {
        "ok" => "ok".to_owned(),
        fault => format!("with {fault}s"),
    };
    let text = unstyled(&tally.to_string());
    let mut lines = text.lines();
    let expected = format!(
        "Checked 3 saves: 1 {group}, 2 unreadable; skipped 5 other files; --notes shows 7 notes."
    );
    assert_eq!(lines.next(), Some(&*expected));
    let points_to_explain = lines.any(|line| line.contains("savecheck explain"));
    assert_eq!(points_to_explain, verdict.status != "ok");
}
