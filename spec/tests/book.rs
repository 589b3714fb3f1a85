//! The generated parts are fresh, and no link in the book or the manual is dead.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use savecheck_spec::book;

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
        Some(included) => fs::read_to_string(page.with_file_name(included)).expect(included),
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
            Event::End(TagEnd::Heading(_)) => {
                anchors.push(
                    heading
                        .to_lowercase()
                        .replace(' ', "-")
                        .replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', ""),
                );
            }
            _ => {}
        }
    }
    (links, anchors)
}

#[test]
fn no_link_is_dead() {
    let root = book().join("../..");
    let mut count = 0;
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
            assert!(
                target.exists()
                    && (anchor.is_empty() || read(&target).1.iter().any(|known| known == anchor)),
                "{}: {link}",
                page.display()
            );
            count += 1;
        }
    }
    assert!(count > savecheck_ops::check::rules().count());
}
