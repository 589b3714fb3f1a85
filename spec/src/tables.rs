//! The code's tables, as Markdown.

use std::ops::RangeInclusive;

use savecheck_codec::limits;
use savecheck_codec::sav::{self, Block, Shape};
use savecheck_codec::schema::{Kind, Place, Presence, Row, Schema};
use savecheck_codec::slot::{Content, FIXES, LUMPS, Origin};

fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let lines = [heading.map(String::from), ["---"; N].map(String::from)]
        .into_iter()
        .chain(rows);
    lines
        .map(|cells| format!("| {} |\n", cells.join(" | ")))
        .collect()
}

pub(crate) fn limits() -> String {
    let rows = [
        (
            "Bytes in a save; for a slot, in all its lumps",
            limits::MAX_SAVE_BYTES,
        ),
        (
            "Levels in a RELOAD tree, counting the root",
            limits::MAX_DEPTH,
        ),
        ("Names in a RELOAD name table", limits::MAX_NAMES),
        ("Bytes in one of those names", limits::MAX_NAME_BYTES),
        ("Files in a slot", limits::MAX_SLOT_FILES),
        ("Bytes in a lump's name", limits::MAX_LUMP_NAME),
        (
            "Nodes whose order is written to a slot's manifest",
            limits::MAX_REORDERED_NODES,
        ),
        (
            "Names taken from the name table in a slot's manifest",
            limits::MAX_LAYOUT_NAMES,
        ),
        (
            "Findings listed for one rule in one save; the rest are counted",
            limits::MAX_FINDINGS_PER_RULE,
        ),
    ];
    table(
        ["What", "At most"],
        rows.map(|(what, most)| [what.into(), most.to_string()]),
    )
}

fn kind(row: &Row) -> String {
    let kind = match row.kind {
        Kind::Container => "-".into(),
        other => format!("{other:?}").to_lowercase(),
    };
    let list = if row.list { ", list" } else { "" };
    let unused = if row.unused { ", unused" } else { "" };
    format!("{kind}{list}{unused}")
}

fn range(row: &Row) -> String {
    let show = |range: &RangeInclusive<i64>| {
        let lowest = *range.start();
        let highest = *range.end();
        match (lowest > i32::MIN.into(), highest < i32::MAX.into()) {
            (true, true) => format!("{lowest} to {highest}"),
            (true, false) => format!("{lowest} up"),
            (false, true) => format!("up to {highest}"),
            (false, false) => String::new(),
        }
    };
    let usual = if row.usual == row.range {
        String::new()
    } else {
        format!(" ({})", show(&row.usual))
    };
    format!("{}{usual}", show(&row.range)).trim().to_owned()
}

fn presence(row: &Row) -> String {
    match row.presence {
        _ if !row.types.is_empty() => format!("optional, in {}", row.types.join(" and ")),
        _ if row.is_unwanted() => "unwanted".into(),
        Presence::Obsolete if row.until < 0 => "obsolete".into(),
        Presence::Obsolete => format!("obsolete after v{}", row.until),
        other if row.since > 0 => format!("{other:?} from v{}", row.since).to_lowercase(),
        other => format!("{other:?}").to_lowercase(),
    }
}

pub(crate) fn schema(schema: &'static Schema, with_lumps: bool) -> String {
    let row = |place: Place| {
        let row = place.row();
        let lump = format!(
            "{}{}",
            place.lump(),
            if place.is_shared() { ", shared" } else { "" }
        );
        [
            format!("`{}`", row.path),
            kind(row),
            range(row),
            presence(row),
            row.meaning.into(),
            lump,
        ]
    };
    let rows = schema.places().map(row);
    if with_lumps {
        table(
            ["Path", "Type", "Range", "Presence", "Meaning", "Lump"],
            rows,
        )
    } else {
        table(
            ["Path", "Type", "Range", "Presence", "Meaning"],
            rows.map(|[cells @ .., _]| cells),
        )
    }
}

pub(crate) fn lump_schemas() -> impl Iterator<Item = (String, String)> {
    let documents = LUMPS
        .iter()
        .filter(|lump| matches!(lump.content, Content::Document(_)));
    documents.filter_map(|lump| lump.schema()).map(|own| {
        (
            format!("schema-{}", own.root_name),
            format!(
                "The root is named `{}`.\n\n{}",
                own.root_name,
                schema(own, false)
            ),
        )
    })
}

pub(crate) fn lumps() -> String {
    let rows = LUMPS.iter().map(|lump| {
        let layout = match lump.content {
            Content::Text => "text",
            Content::Binary => "binary",
            Content::Share => "share",
            Content::Document(_) => "RELOAD",
        };
        let origin = match lump.origin {
            Origin::Proposal => "proposal",
            Origin::Wishful => "proposal, as wishful",
            Origin::Ours => "ours",
        };
        let required = if lump.required { "yes" } else { "no" };
        [
            &format!("`{}`", lump.name),
            required,
            layout,
            origin,
            lump.holds,
        ]
        .map(String::from)
    });
    table(["File", "Required", "Layout", "Idea", "Holds"], rows)
}

pub(crate) fn fixes() -> String {
    table(
        ["Bit", "Upgrade"],
        FIXES
            .iter()
            .enumerate()
            .map(|(bit, fix)| [bit.to_string(), fix.description.into()]),
    )
}

pub(crate) fn legacy_layout() -> String {
    fn add(rows: &mut Vec<[String; 5]>, blocks: &[Block], prefix: &str) {
        for block in blocks {
            let shape = match block.shape {
                Shape::Word => "word".into(),
                Shape::Text(words) => format!("text, {words} words"),
                Shape::Number(words) => format!("number, {words} words"),
                Shape::Bits(words) => format!("bits, {words} words"),
                Shape::Record(_) => format!("record, {} words", block.stride()),
            };
            // Within a record, words count from its start.
            let sign = if prefix.is_empty() { "" } else { "+" };
            let word = format!("{sign}{}", block.word);
            let path = format!("{prefix}{}", block.name);
            rows.push([
                word,
                format!("`{path}`"),
                block.count.to_string(),
                shape,
                block.meaning.into(),
            ]);
            if let Shape::Record(parts) = block.shape {
                add(rows, parts, &format!("{path}/"));
            }
        }
    }
    let mut rows = Vec::new();
    add(&mut rows, sav::LAYOUT, "");
    table(["Word", "Field", "Count", "Each is", "Meaning"], rows)
}
