//! The text and the JSON of an account, against what it holds.

use savecheck_codec::Finding;
use savecheck_ops::account::{Account, Capped, Loss, Purpose, Supplied};
use savecheck_ops::write_json_line;
use serde_json::{Value as Json, json};

use crate::expect::same_items;
use crate::oracles::promises::assert_inert;
use crate::reference::tools::shown::printable;

/// How many entries of each kind the text gives.
pub(super) const MOST_LINES: usize = 20;

/// What the lines start with that tell what is changed, mended, assumed and gone.
pub(super) fn labels(purpose: Purpose) -> [&'static str; 4] {
    match purpose {
        Purpose::Edit => ["", "mended: ", "assumed: ", "gone: "],
        Purpose::Conversion => [
            "  changed: ",
            "  mended: ",
            "  assumed: ",
            "  left behind: ",
        ],
        _ => ["changed: ", "mended: ", "assumed: ", "gone: "],
    }
}

/// A conversion adds only what it was asked to, so its text tells only what is replaced.
pub(super) fn is_news(purpose: Purpose, replaces_a_value: bool) -> bool {
    purpose != Purpose::Conversion || replaces_a_value
}

pub(super) fn bytes_message(
    offset: usize,
    len: usize,
    lump: Option<&str>,
    excerpt: &str,
) -> String {
    let unit = if len == 1 { "byte" } else { "bytes" };
    let lump = lump.map_or(String::new(), |lump| format!(" of {}", printable(lump)));
    format!("{len} {unit} from byte {offset}{lump}, \"{excerpt}\"")
}

/// The text and the JSON of any account say what it holds, no more and no less. Returns the JSON.
pub(super) fn assert_told(account: &Account, purpose: Purpose) -> Json {
    let [changed, mended, assumed, gone] = labels(purpose);
    let changes = account.changed.listed.iter();
    let news = changes.filter(|change| is_news(purpose, change.old.is_some()));
    let news = news.count();
    // A change's line is the model's business, so any will do here.
    let mut lines = vec![None; news.min(MOST_LINES)];
    lines.extend(rest_line(changed, news, account.changed.omitted).map(Some));
    push_lines(&mut lines, mended, &account.mended, mend_line);
    push_lines(&mut lines, assumed, &account.assumed, |one| {
        let line = one.to_string();
        let start = format!("`{}`", printable(&one.path));
        let middle = line
            .strip_prefix(&start)
            .and_then(|rest| rest.strip_suffix(&one.reason));
        let says_value = middle.map(|middle| middle.starts_with(" = "));
        assert_eq!(says_value, Some(one.value.is_some()), "{line}");
        line
    });
    push_lines(
        &mut lines,
        gone,
        &folded(&account.gone, lost_child, loss_line, false),
        String::clone,
    );
    for (label, entries) in [("taken: ", &account.taken), ("rebuilt: ", &account.rebuilt)] {
        let entries = folded(entries, supplied_child, Supplied::to_string, true);
        push_lines(&mut lines, label, &entries, String::clone);
    }

    let text = account.lines(purpose, &Default::default()).to_string();
    let found: Vec<_> = assert_inert(text.as_bytes()).lines().collect();
    assert_eq!(found.len(), lines.len(), "the lines of {text:.400}");
    let lines = lines.iter().zip(&found);
    let expected = lines.map(|(line, found)| line.as_deref().unwrap_or(found));
    same_items("the account's text", expected, found.iter().copied());
    assert_json(account)
}

fn rest_line(label: &str, listed: usize, omitted: usize) -> Option<String> {
    let rest = listed.saturating_sub(MOST_LINES) + omitted;
    (rest > 0).then(|| format!("{label}and {rest} more"))
}

fn push_lines<T>(
    lines: &mut Vec<Option<String>>,
    label: &str,
    entries: &Capped<T>,
    line: impl Fn(&T) -> String,
) {
    let shown = entries.listed.iter().take(MOST_LINES);
    lines.extend(shown.map(|entry| Some(label.to_owned() + &line(entry))));
    lines.extend(rest_line(label, entries.listed.len(), entries.omitted).map(Some));
}

/// A node's path, and how a line about that node names one of its children.
type Child = Option<(String, String)>;

fn lost_child(loss: &Loss) -> Child {
    let (path, word) = match loss {
        Loss::Part { name, .. } => (name, ""),
        Loss::Possible { path, keys: None } => (path, "any "),
        _ => return None,
    };
    let (parent, name) = path.rsplit_once('/')?;
    Some((printable(parent), word.to_owned() + &printable(name)))
}

fn supplied_child(entry: &Supplied) -> Child {
    let (parent, name) = entry.path.rsplit_once('/')?;
    let value = entry
        .to_string()
        .split_off(printable(&entry.path).len() + 2);
    Some((printable(parent), printable(name) + &value))
}

/// Three or more children of one node in a row share a line. Those with keys may be only counted.
fn folded<T>(
    entries: &Capped<T>,
    child: fn(&T) -> Child,
    line: fn(&T) -> String,
    counts_keys: bool,
) -> Capped<String> {
    let parent = |entry: &T| Some(child(entry)?.0);
    let are_siblings = |one: &T, next: &T| parent(one).is_some() && parent(one) == parent(next);
    let mut lines = Capped::default();
    lines.omitted = entries.omitted;
    for run in entries.listed.chunk_by(are_siblings) {
        if run.len() < 3 {
            lines.listed.extend(run.iter().map(line));
            continue;
        }
        let names: Vec<_> = run.iter().filter_map(child).map(|(_, name)| name).collect();
        let text = if counts_keys && names.iter().all(|name| name.ends_with(']')) {
            format!(
                "{} nodes, from {} to {}",
                run.len(),
                names[0],
                names[run.len() - 1]
            )
        } else {
            names.join(", ")
        };
        lines
            .listed
            .push(format!("in `{}`: {text}", parent(&run[0]).unwrap()));
    }
    lines
}

fn mend_line(finding: &Finding) -> String {
    let lump = finding.lump.as_deref().map(|lump| printable(lump) + ", ");
    let field = (!finding.field.is_empty()).then(|| format!(", in `{}`", finding.field));
    let [lump, field] = [lump, field].map(Option::unwrap_or_default);
    format!(
        "{lump}byte {}{field}: {}",
        finding.span.offset, finding.message
    )
}

fn loss_line(loss: &Loss) -> String {
    match loss {
        Loss::Part { name, holds: "" } => printable(name),
        Loss::Bytes {
            lump,
            span,
            excerpt,
            doubt,
        } => {
            let doubt = doubt
                .as_ref()
                .map_or(String::new(), |doubt| format!(": {doubt}"));
            bytes_message(span.offset, span.len, lump.as_deref(), excerpt) + &doubt
        }
        Loss::Rest(offset) => format!("whatever the save held beyond byte {offset}"),
        // The model gives the words for these.
        _ => loss.to_string(),
    }
}

fn assert_json(account: &Account) -> Json {
    let mut line = Vec::new();
    write_json_line(&mut line, account).unwrap();
    let json: Json = serde_json::from_str(assert_inert(&line)).unwrap();
    let items = |list: &str| json[list].as_array().expect(list).iter();
    assert_eq!(json["kept"], account.kept);
    assert_eq!(json["hints"], json!(account.hints));
    assert_eq!(items("changed").len(), account.changed.listed.len());

    for (list, findings) in [
        ("mended", &account.mended.listed),
        ("warnings", &account.warnings),
    ] {
        let expected = findings
            .iter()
            .map(|one| json!([one.rule.id, one.span.offset]));
        let found = items(list).map(|one| json!([one["rule"], one["offset"]]));
        same_items(list, expected, found);
    }
    let assumed = account.assumed.listed.iter();
    let assumed =
        assumed.map(|one| json!({"path": one.path, "value": one.value, "reason": one.reason}));
    same_items("assumed", assumed, items("assumed").cloned());
    let gone = account.gone.listed.iter().map(loss_json);
    same_items("gone", gone, items("gone").cloned());

    let omitted = [
        ("changed", account.changed.omitted),
        ("mended", account.mended.omitted),
        ("assumed", account.assumed.omitted),
        ("gone", account.gone.omitted),
        ("rebuilt", account.rebuilt.omitted),
        ("taken", account.taken.omitted),
    ];
    let mut expected = Json::Null;
    for (list, count) in omitted.into_iter().filter(|(_, count)| *count > 0) {
        expected[list] = json!(count);
    }
    assert_eq!(json["omitted"], expected, "omitted");
    json
}

fn loss_json(loss: &Loss) -> Json {
    let mut json = match loss {
        Loss::Value(change) => json!({"kind": "value", "path": change.path, "value": change.old}),
        Loss::Part { name, .. } => json!({"kind": "part", "path": name}),
        Loss::Stray(name) => json!({"kind": "stray", "path": name}),
        Loss::Rest(offset) => json!({"kind": "rest", "offset": offset}),
        Loss::Bytes { span, .. } => {
            json!({"kind": "bytes", "offset": span.offset, "len": span.len})
        }
        Loss::Possible { path, keys: None } => json!({"kind": "possible", "path": path}),
        Loss::Possible {
            path,
            keys: Some(keys),
        } => {
            json!({"kind": "possible", "path": path, "keys": [keys.start(), keys.end()]})
        }
        Loss::Node {
            under, span, value, ..
        } => {
            json!({"kind": "node", "under": under, "offset": span.offset, "len": span.len, "value": value})
        }
        _ => panic!("a kind of loss that the manual does not have: {loss:?}"),
    };
    if let Loss::Bytes {
        lump: Some(lump), ..
    } = loss
    {
        json["lump"] = json!(lump);
    }
    json["message"] = json!(loss_line(loss));
    json
}
