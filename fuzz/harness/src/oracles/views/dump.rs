//! The dumps of any bytes: each byte is there once, each finding at its field, and text stays text.

use savecheck_codec::{Contents, Findings};
use savecheck_ops::{Screen, Style, dump as dumps, show};
use serde_json::Value as Json;

use super::names::NAMES;
use crate::expect::{same_bytes, same_items};
use crate::oracles::promises::{assert_inert, unstyled, within_budget};
use crate::seeds;

const BYTES_IN_A_ROW: usize = 16;
const FINDING_MARK: &str = "       ^ ";
const STAR: &str = "     *";

/// Any save, damaged or not, is dumped whole, and no view lets its text act on a terminal or a page.
pub fn dump(data: &[u8]) {
    let Some(contents) = seeds::contents(data) else {
        return;
    };
    let findings = contents.check();
    let read_back = ReadBack::of(&text(&contents), BYTES_IN_A_ROW);
    let parts = contents.parts();
    let all = parts.iter().flat_map(|part| part.bytes);
    same_bytes("the dump", &Vec::from_iter(all.copied()), &read_back.bytes);
    assert_findings_are_listed(&findings, &read_back);
    assert_same_on_a_terminal(&contents, &read_back);
    assert_page(&contents, &findings);

    let mut output = Vec::new();
    for style in [Style::Human, Style::Json] {
        let options = show::Options {
            style,
            names: &NAMES,
            legacy_slot: None,
        };
        within_budget(data.len(), || {
            let result = show::show(&contents, options, &mut std::io::sink());
            assert!(result.is_ok() || findings.first_error().is_some());
        });
        output.clear();
        if let Err(error) = show::show(&contents, options, &mut output) {
            assert!(output.is_empty(), "output before the error: {error}");
        }
        assert_inert(&output);
    }
}

fn text(contents: &Contents) -> String {
    let mut output = Vec::new();
    dumps::text(contents, &NAMES, Screen::default(), &mut output).unwrap();
    assert_inert(&output).to_owned()
}

/// A narrow terminal gets colours and shorter rows, and nothing else changes.
fn assert_same_on_a_terminal(contents: &Contents, plain: &ReadBack) {
    let terminal = Screen {
        has_colour: true,
        columns: Some(80),
    };
    let mut output = Vec::new();
    dumps::text(contents, &NAMES, terminal, &mut output).unwrap();
    let text = unstyled(str::from_utf8(&output).unwrap());
    let narrow = ReadBack::of(&text, BYTES_IN_A_ROW / 2);
    same_bytes("the narrow dump", &plain.bytes, &narrow.bytes);
    same_items("its meanings", &plain.meanings, &narrow.meanings);
    same_items("its findings", &plain.findings, &narrow.findings);

    let [plain, styled] = [Screen::default(), terminal].map(|screen| {
        let mut output = Vec::new();
        dumps::values(contents, &NAMES, screen, &mut output).unwrap();
        String::from_utf8(output).unwrap()
    });
    let plain = assert_inert(plain.as_bytes());
    same_items("the values", plain.lines(), unstyled(&styled).lines());
}

/// The third column of a dump: what it says of each field.
pub(super) fn meanings(contents: &Contents) -> Vec<String> {
    ReadBack::of(&text(contents), BYTES_IN_A_ROW).meanings
}

/// What the text of a dump holds.
#[derive(Default)]
struct ReadBack {
    /// Those of all the save's files, back to back.
    bytes: Vec<u8>,
    meanings: Vec<String>,
    /// Each line about a finding, and the bytes of the field that it follows.
    findings: Vec<(String, std::ops::Range<usize>)>,
}

impl ReadBack {
    fn of(text: &str, row_len: usize) -> Self {
        let mut read = Self::default();
        let mut part_start = 0;
        let mut field_start = 0;
        let mut is_starred = false;
        for line in text.lines() {
            if line.starts_with("== ") {
                part_start = read.bytes.len();
                field_start = 0;
            } else if let Some(finding) = line.strip_prefix(FINDING_MARK) {
                let field = field_start..read.bytes.len() - part_start;
                read.findings.push((finding.to_owned(), field));
            } else if line == STAR {
                is_starred = true;
            } else {
                let (offset, rest) = line.split_once("  ").expect(line);
                let offset = usize::from_str_radix(offset, 16).expect(line);
                // After a star, the row before repeats up to this offset.
                while is_starred && read.bytes.len() < part_start + offset {
                    read.bytes.extend_from_within(read.bytes.len() - row_len..);
                }
                is_starred = false;
                assert_eq!(read.bytes.len(), part_start + offset, "{line}");
                if read.take_row(rest, row_len) {
                    field_start = offset;
                }
            }
        }
        read
    }

    /// Takes what follows a row's offset, and says whether the row starts a field.
    fn take_row(&mut self, row: &str, row_len: usize) -> bool {
        let (digits, rest) = row.split_at(3 * row_len);
        let pairs = digits.split_whitespace();
        let bytes: Vec<_> = pairs
            .map(|pair| u8::from_str_radix(pair, 16).unwrap())
            .collect();
        let continues_a_field = rest == format!("   |{}|", glyphs(&bytes));
        if !continues_a_field {
            self.meanings.push(rest[1..].to_owned());
        }
        self.bytes.extend(bytes);
        !continues_a_field
    }
}

/// Bytes as the column beside their digits shows them.
pub(super) fn glyphs(bytes: &[u8]) -> String {
    let glyph = |&byte: &u8| match byte {
        b' '..=b'~' => char::from(byte),
        _ => '.',
    };
    bytes.iter().map(glyph).collect()
}

fn assert_findings_are_listed(findings: &Findings, dump: &ReadBack) {
    let mut lines = dump.findings.clone();
    for finding in findings {
        let text = finding.to_string();
        let at = lines.iter().position(|(line, _)| *line == text);
        let (_, field) = lines.remove(at.unwrap_or_else(|| panic!("not dumped: {text}")));
        // A finding past a file's last byte, or about a file that is not there, comes after a field.
        let offset = finding.span.offset;
        let is_placed = field.start <= offset && offset <= field.end || finding.span.len == 0;
        assert!(is_placed, "after the bytes {field:?}: {text}");
    }
    let omitted = findings.omitted();
    let counts = omitted.map(|(rule, count)| format!("and {count} more of {}", rule.id));
    same_items(
        "the counts",
        counts,
        lines.into_iter().map(|(line, _)| line),
    );
}

/// The page's data has each file's bytes, fields that cover them, and the findings.
fn assert_page(contents: &Contents, findings: &Findings) {
    let mut page = Vec::new();
    dumps::html(contents, "<title>", &NAMES, &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    // Any `<` from the save would end the data early.
    let (data, _) = data.split_once('<').unwrap();
    let data: Json = serde_json::from_str(data).expect("the page's data");

    let listed = data["report"]["findings"].as_array().unwrap();
    let listed = listed.iter().map(|one| one["message"].as_str().unwrap());
    let messages = findings.iter().map(|one| one.message.as_str());
    same_items("the page's findings", messages, listed);
    for (rule, _) in findings.counts() {
        assert!(data["advice"][rule.id].is_string(), "{}", rule.id);
    }

    let parts = data["parts"].as_array().unwrap();
    assert_eq!(parts.len(), contents.parts().len());
    for (shown, part) in parts.iter().zip(contents.parts()) {
        assert_eq!(shown["lump"].as_str(), part.name);
        let bytes = hex::decode(shown["hex"].as_str().unwrap()).unwrap();
        same_bytes("the page", part.bytes, &bytes);

        let mut expected = Vec::new();
        part.fields(&mut |field| {
            if field.span.len > 0 {
                let numbers = [field.span.len, field.depth, field.role as usize];
                expected.push((numbers, field.meaning));
            }
        });
        let rows = shown["fields"].as_array().unwrap().iter().map(|row| {
            let number = |column: usize| row[column].as_u64().unwrap() as usize;
            let meaning = data["meanings"][number(5)].as_str().unwrap();
            ([0, 1, 2].map(number), meaning)
        });
        same_items("the page's fields", expected, rows);
        assert_shapes_and_regions(&data, shown);
    }
}

/// A field's segments, if it has any, cover it, and it is in one of its file's regions.
fn assert_shapes_and_regions(data: &Json, part: &Json) {
    let number = |json: &Json| json.as_u64().unwrap() as usize;
    for row in part["fields"].as_array().unwrap() {
        let segments = data["shapes"][number(&row[6])].as_array().unwrap();
        let covered: usize = segments.iter().map(|segment| number(&segment[1])).sum();
        assert!(segments.is_empty() || covered == number(&row[0]), "{row}");
        assert!(part["regions"][number(&row[7])].is_object(), "{row}");
    }
}
