//! The dump as one page. The save goes in as inert JSON, and the viewer shows it as text.

use std::io::{self, Write};

use savecheck_codec::Contents;
use savecheck_game::Names;

use super::data::viewer_data;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>savecheck</title>
"#;
const BODY: &str = r#"<body class="standalone">
<noscript>This page needs JavaScript. Without --html, savecheck dump prints text.</noscript>
"#;
const STYLESHEET: &str = include_str!("viewer/viewer.css");

/// The viewer's modules, each after those that it imports. The page loads the same files one by one.
const MODULES: [&str; 10] = [
    include_str!("viewer/dom.js"),
    include_str!("viewer/pack.js"),
    include_str!("viewer/part.js"),
    include_str!("viewer/virtual-list.js"),
    include_str!("viewer/byte-pane.js"),
    include_str!("viewer/field-pane.js"),
    include_str!("viewer/map.js"),
    include_str!("viewer/detail.js"),
    include_str!("viewer/viewer.js"),
    include_str!("viewer/standalone.js"),
];

/// Writes a page that needs no other file: a map of the save, its bytes, and its fields.
///
/// # Errors
/// If `out` fails.
pub fn html(
    contents: &Contents,
    title: &str,
    names: &Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "{HEAD}<style>\n{STYLESHEET}</style>\n{BODY}")?;
    write!(out, "<script id=\"data\" type=\"application/json\">")?;
    viewer_data(contents, &contents.check(), title, names, out)?;
    writeln!(out, "</script>\n<script type=\"module\">")?;
    write_script(out)?;
    writeln!(out, "</script>")
}

/// Joins the modules into one. So an import must fit on a line, and no two modules may have the
/// same name at their top level.
fn write_script(out: &mut dyn Write) -> io::Result<()> {
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if !line.starts_with("import ") {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}
