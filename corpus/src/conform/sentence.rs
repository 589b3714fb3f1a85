//! The sentences of the specification, which cases cite by quoting a part of one.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use savecheck_codec::Rule;
use serde::{Deserialize, Serialize};

/// The page that says what each severity asks of a reader.
pub(super) const INTRODUCTION: &str = "index";

const PAGES: [(&str, &str); 7] = [
    (INTRODUCTION, include_str!("../../../spec/book/index.md")),
    ("tag", include_str!("../../../spec/book/tag.md")),
    ("reload", include_str!("../../../spec/book/reload.md")),
    ("rsav", include_str!("../../../spec/book/rsav.md")),
    ("sav", include_str!("../../../spec/book/sav.md")),
    ("slot", include_str!("../../../spec/book/slot.md")),
    ("limits", include_str!("../../../spec/book/limits.md")),
];

/// These say how sure a statement is, and are no part of it.
const MARKS: [&str; 4] = [" [stated]", " [observed]", " [inferred]", " [ours]"];

static SENTENCES: LazyLock<Vec<Sentence>> = LazyLock::new(|| {
    let pages = PAGES.iter();
    pages.flat_map(|(page, text)| split(page, text)).collect()
});

/// A sentence of the specification, or a row of one of its tables.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sentence {
    /// Its page and section, such as `tag.md#layout`.
    pub section: String,
    /// Its words. Code is in backticks, and a row has ` | ` between its cells.
    pub text: String,
}

impl Sentence {
    /// The sentences of a page, which is named without `.md`.
    pub fn of_page(page: &str) -> impl Iterator<Item = &'static Self> {
        let start = format!("{page}.md#");
        let sentences = SENTENCES.iter();
        sentences.filter(move |sentence| sentence.section.starts_with(&start))
    }

    /// The one sentence of a page that has these words.
    ///
    /// # Errors
    /// If none has them, or several do.
    pub fn quoted(page: &str, words: &str) -> Result<&'static Self> {
        let mut matches = Self::of_page(page).filter(|sentence| sentence.text.contains(words));
        let first = matches.next();
        if matches.next().is_some() {
            bail!("several sentences of {page}.md have the words \"{words}\"");
        }
        first.with_context(|| format!("no sentence of {page}.md has the words \"{words}\""))
    }

    /// The line with which the page of rules starts a rule.
    pub(super) fn of_rule(rule: &Rule) -> Self {
        Self {
            section: format!("rules.md#{}", anchor(rule.id)),
            text: format!("{}: {}.", rule.severity.name(), rule.summary),
        }
    }
}

/// The anchor that mdBook and GitHub give a heading.
pub fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let hyphenated = heading.to_lowercase().replace(' ', "-");
    hyphenated.chars().filter(is_kept).collect()
}

fn split(page: &str, markdown: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut section = String::new();
    let mut block = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let texts = match event {
            Event::Text(words) => {
                block += &words;
                continue;
            }
            Event::Code(code) => {
                block += &format!("`{code}`");
                continue;
            }
            Event::InlineHtml(tag) if &*tag == "<sup>" => {
                block.push('^');
                continue;
            }
            Event::SoftBreak => {
                block.push(' ');
                continue;
            }
            Event::Start(Tag::TableCell) if !block.is_empty() => {
                block += " | ";
                continue;
            }
            Event::End(TagEnd::Heading(_)) => {
                section = format!("{page}.md#{}", anchor(&block));
                Vec::new()
            }
            Event::End(TagEnd::CodeBlock | TagEnd::TableHead) => Vec::new(),
            Event::End(TagEnd::TableRow) => vec![block.as_str()],
            Event::End(TagEnd::Paragraph | TagEnd::Item) => at_full_stops(&block),
            _ => continue,
        };
        for text in texts {
            if !text.is_empty() && !text.starts_with("{{#include") {
                sentences.push(Sentence {
                    section: section.clone(),
                    text: without_marks(text),
                });
            }
        }
        block.clear();
    }
    sentences
}

fn at_full_stops(paragraph: &str) -> Vec<&str> {
    paragraph.split_inclusive(". ").map(str::trim).collect()
}

fn without_marks(text: &str) -> String {
    let mut text = text.to_owned();
    for mark in MARKS {
        // A mark that follows a verb is a word of its sentence.
        for verb in [" is", " are", " were", " and"] {
            let word = mark.replace(['[', ']'], "");
            text = text.replace(&format!("{verb}{mark}"), &format!("{verb}{word}"));
        }
        text = text.replace(mark, "");
    }
    text
}
