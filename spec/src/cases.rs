//! The pages that show each conformance case: its verdict, the reasons, and its bytes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use savecheck_codec::text::{plural, printable};
use savecheck_codec::{Contents, Data, Files};
use savecheck_corpus::conform::{self, Case, Format, Layer, anchor};
use savecheck_corpus::{Corpus, Origin};
use savecheck_game::Names;
use savecheck_ops::{Screen, dump};

/// A long dump keeps so many lines at its start and at its end.
const LINES_AT_EACH_END: usize = 50;
/// The section for the samples, which have no topic.
const SAMPLES: &str = "samples";

/// The list of each format's cases, with its path. They follow the corpus, and are not committed.
///
/// # Errors
/// If the cases cannot be made.
pub fn case_pages() -> Result<Vec<(PathBuf, String)>> {
    let corpus = Corpus::own()?;
    let mut pages = Vec::new();
    for format in Format::ALL {
        let path = crate::book().join(format!("cases/{}.md", format.name()));
        pages.push((path, page(&conform::fixed_cases(&corpus, &[format])?)?));
    }
    Ok(pages)
}

fn page(cases: &[Case]) -> Result<String> {
    let mut topics = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        let topic = match Vec::from_iter(case.name.split('/'))[..] {
            [_, _, topic, _] => topic,
            _ => SAMPLES,
        };
        topics.entry(topic).or_default().push(case);
    }
    let link = |(topic, cases): (&&str, &Vec<_>)| format!("[{topic}](#{topic}) ({})", cases.len());
    let links: Vec<_> = topics.iter().map(link).collect();
    let mut page = format!("There are {} cases: {}.\n", cases.len(), links.join(", "));

    let mut shown = ShownFiles::default();
    for (topic, cases) in topics {
        writeln!(page, "\n## {topic}")?;
        for case in cases {
            describe(case, &mut page)?;
            let bytes = match &case.data {
                Data::File(_) => dump_of(case, case.data.clone())?,
                Data::Folder(files) => shown.folder(case, files, &mut page)?,
            };
            writeln!(page)?;
            // An indented block has no fence that the save's text could close.
            for line in bytes {
                writeln!(page, "    {}", line.replace("{{#", "{{\\x23"))?;
            }
        }
    }
    Ok(page)
}

fn describe(case: &Case, page: &mut String) -> Result<()> {
    writeln!(page, "\n### {}\n", as_markdown(&case.name))?;
    write!(
        page,
        "A reader **{}** it. {}",
        case.expect,
        as_markdown(&case.about)
    )?;
    if !case.about.ends_with('.') {
        page.push('.');
    }
    let link = |id: &String| format!("[`{id}`](rules.md#{})", anchor(id));
    let rules: Vec<_> = case.rules.iter().map(link).collect();
    if !rules.is_empty() {
        write!(page, " It breaks {}.", rules.join(" and "))?;
    }
    let origin = match case.origin {
        Origin::Player => "a player's save",
        Origin::EngineWritten => "engine-written",
        Origin::PeerWritten => "written by another implementation",
        Origin::SavecheckWritten => "written by savecheck",
        Origin::Crafted => "crafted",
    };
    let layer = match case.layer {
        Layer::Structure => "structure",
        Layer::Values => "values",
        Layer::Limits => "limits",
    };
    let size = plural(case.size(), "byte");
    writeln!(
        page,
        " It is {origin}, has {size}, and is in the layer `{layer}`."
    )?;
    for sentence in &case.proves {
        let section = &sentence.section;
        writeln!(
            page,
            "\n> {} ([{section}]({section}))",
            as_markdown(&sentence.text)
        )?;
    }
    Ok(())
}

/// Text in which only the code between backticks is markup.
fn as_markdown(text: &str) -> String {
    let text = printable(text).to_string().replace("{{#", "{{\\x23");
    let parts: Vec<_> = text.split('`').collect();
    let mut markdown = String::new();
    for (index, part) in parts.iter().enumerate() {
        // The part after a backtick that nothing closes is no code.
        if index % 2 == 1 && index + 1 < parts.len() && !part.is_empty() {
            markdown += &format!("`{part}`");
            continue;
        }
        for character in part.chars() {
            if "\\*_[]<>&~#".contains(character) {
                markdown.push('\\');
            }
            markdown.push(character);
        }
    }
    markdown
}

/// The slots' files that a page has shown, with the case under which each is. Most slots differ from
/// an earlier one in only a file or two.
#[derive(Default)]
struct ShownFiles<'c>(BTreeMap<(&'c str, &'c [u8]), &'c str>);

impl<'c> ShownFiles<'c> {
    /// Links to the files that have been shown, and returns the dumps of the others.
    fn folder(
        &mut self,
        case: &'c Case,
        files: &'c Files,
        page: &mut String,
    ) -> Result<Vec<String>> {
        let mut earlier = BTreeMap::<_, Vec<_>>::new();
        let mut lines = Vec::new();
        for (name, bytes) in files {
            let first_case = *self.0.entry((name, bytes)).or_insert(&case.name);
            if first_case != case.name {
                earlier
                    .entry(first_case)
                    .or_default()
                    .push(as_markdown(name));
                continue;
            }
            lines.push(format!(
                "== {} ({})",
                printable(name),
                plural(bytes.len(), "byte")
            ));
            lines.extend(dump_of_lump(case, name, bytes)?);
        }
        for (first_case, names) in earlier {
            let link = format!("[{}](#{})", as_markdown(first_case), anchor(first_case));
            writeln!(page, "\nAs in {link}: {}.", names.join(", "))?;
        }
        Ok(lines)
    }
}

fn dump_of_lump(case: &Case, name: &str, bytes: &[u8]) -> Result<Vec<String>> {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let mut lines = dump_of(case, Files::from([(file_name.into(), bytes.into())]).into())?;
    lines.retain(|line| !line.starts_with("== ") && !line.is_empty());
    // savecheck does not dump a stray.
    if lines.is_empty() && !bytes.is_empty() {
        lines.push(format!("\"{}\"", savecheck_codec::text::excerpt(bytes)));
    }
    Ok(lines)
}

fn dump_of(case: &Case, data: Data) -> Result<Vec<String>> {
    let contents = Contents::new(case.format.in_savecheck(), data);
    let mut text = Vec::new();
    dump::text(&contents, &Names::default(), Screen::default(), &mut text)?;
    let text = String::from_utf8(text)?;
    Ok(abridged(&Vec::from_iter(text.lines())))
}

/// The lines at both ends of a dump and those near a finding, with a note in place of the others.
fn abridged(lines: &[&str]) -> Vec<String> {
    let is_a_finding = |line: &&str| line.trim_start().starts_with("^ ");
    let is_shown = |index: usize| {
        let mut near = lines.iter().skip(index.saturating_sub(2)).take(5);
        index < LINES_AT_EACH_END
            || index + LINES_AT_EACH_END >= lines.len()
            || near.any(is_a_finding)
    };
    let indices = Vec::from_iter(0..lines.len());
    let mut shown = Vec::new();
    for run in indices.chunk_by(|&left, &right| is_shown(left) == is_shown(right)) {
        if is_shown(run[0]) {
            shown.extend(run.iter().map(|&index| lines[index].to_owned()));
        } else {
            shown.push(format!("... {} left out ...", plural(run.len(), "line")));
        }
    }
    shown
}
