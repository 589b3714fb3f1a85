//! The generated parts are fresh, and no link in the book or the manual is dead.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use savecheck_corpus::conform::anchor;
use savecheck_spec::book;

/// These are not committed, so a fresh clone does not have them as files.
static CASE_PAGES: LazyLock<BTreeMap<PathBuf, String>> =
    LazyLock::new(|| savecheck_spec::case_pages().unwrap().into_iter().collect());

/// The page is built beside the rendered book, so it is not in the repository.
const THE_PAGE: &str = "../web/index.html";

#[test]
fn generated_parts_are_fresh() {
    let generated = savecheck_spec::generated().unwrap();
    for (path, text) in &generated {
        assert!(
            fs::read_to_string(path).is_ok_and(|stored| stored == *text),
            "{} is stale; run `cargo xtask spec`",
            path.display()
        );
    }
    assert_eq!(
        pages(&book().join("generated")).len(),
        generated.len(),
        "a generated file is left over"
    );
}

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

/// A page's links and anchors, with what it includes.
fn read(page: &Path) -> (Vec<String>, Vec<String>) {
    let expand = |line: &str| match line
        .strip_prefix("{{#include ")
        .and_then(|rest| rest.strip_suffix("}}"))
    {
        Some(included) => {
            let path = page.with_file_name(included);
            let of_cases = CASE_PAGES.get(&path).cloned();
            of_cases.unwrap_or_else(|| fs::read_to_string(&path).expect(included))
        }
        None => line.to_owned(),
    };
    let text = fs::read_to_string(page)
        .unwrap()
        .lines()
        .map(expand)
        .collect::<Vec<_>>()
        .join("\n");
    let mut links = Vec::new();
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                links.push(dest_url.to_string())
            }
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => anchors.push(anchor(&heading)),
            _ => {}
        }
    }
    (links, anchors)
}

#[test]
fn no_link_is_dead() {
    let root = book().join("../..");
    let mut count = 0;
    let mut anchors = BTreeMap::new();
    for page in [book(), root.join("docs"), root]
        .iter()
        .flat_map(|folder| pages(folder))
    {
        for link in read(&page).0 {
            if link == THE_PAGE {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", page.display());
            if !anchor.is_empty() {
                let known = anchors
                    .entry(target)
                    .or_insert_with_key(|target| read(target).1);
                assert!(
                    known.iter().any(|known| known == anchor),
                    "{}: {link}",
                    page.display()
                );
            }
            count += 1;
        }
    }
    assert!(count > savecheck_ops::check::rules().count());
}

#[test]
fn each_case_has_a_section_with_its_verdict_and_its_bytes() {
    let page = &CASE_PAGES[&book().join("cases/reload.md")];
    let (_, section) = page
        .split_once("### valid/reload/integers/minus-1.reld\n")
        .unwrap();
    let section = section.split("\n#").next().unwrap();
    for part in [
        "**must accept**",
        "an integer of 1, 2, 4 or 8 bytes",
        "02 01 ff 00",
        "v = -1",
    ] {
        assert!(section.contains(part), "{part} is not in {section}");
    }

    // Text from a save is neither HTML nor one of mdBook's directives.
    for page in CASE_PAGES.values() {
        let is_html = |event| matches!(event, Event::Html(_) | Event::InlineHtml(_));
        assert!(!Parser::new(page).any(is_html) && !page.contains("{{#"));
    }
}
