//! Folds a save's entries into few lines, and unfolds those lines to the same entries.
//!
//! Entries whose paths differ only in their indices share a line:
//!
//! ```text
//! party/slot[0-2]/lev = 6, 7, 30             a value for each key of the last index
//! party/slot[3-40]/lev = 0                   one value for all of them
//! party/slot[0,2]/stats/stat[0-1]/cur = 9, 4 the same values in slots 0 and 2
//! ```

use indexmap::IndexMap;
use savecheck_difference::listing::Entry;

/// The most values or ranges in a line. Lists break at its multiples, so that a change in one line
/// does not move the values of the next.
const PER_LINE: usize = 12;
/// So many equal values in a row are written once.
const SHORTEST_RUN: usize = 4;
/// A longer value is not put in a list.
const LONGEST_LISTED: usize = 20;

/// A line for the entries that have one [`Pattern`].
#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    /// The keys of each index.
    keys: Vec<Vec<i64>>,
    /// One value, or one for each key of the last index.
    values: Vec<String>,
}

/// The texts around a path's indices: one more than there are indices.
type Pattern<'p> = Vec<&'p str>;

/// The keys of a last index, with their values.
type Column<'e> = Vec<(i64, &'e str)>;

pub(super) fn fold(entries: &[Entry]) -> String {
    let mut patterns: IndexMap<Pattern<'_>, Vec<(Vec<i64>, &str)>> = IndexMap::new();
    for entry in entries {
        let (pattern, indices) = split_path(&entry.path);
        let keys = indices.concat();
        let cells = patterns.entry(pattern).or_default();
        cells.push((keys, &entry.value));
    }
    let mut text = String::new();
    for (pattern, cells) in patterns {
        for row in rows(cells) {
            let indices: Vec<_> = row.keys.iter().map(|keys| spell_keys(keys)).collect();
            let path = join_path(&pattern, &indices);
            text += &format!("{path} = {}\n", row.values.join(", "));
        }
    }
    text
}

fn rows(cells: Vec<(Vec<i64>, &str)>) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut columns: IndexMap<Vec<i64>, Column<'_>> = IndexMap::new();
    for (mut keys, value) in cells {
        match keys.pop() {
            Some(last) => columns.entry(keys).or_default().push((last, value)),
            None => rows.push(Row {
                keys: Vec::new(),
                values: vec![value.to_owned()],
            }),
        }
    }
    for (outer_keys, column) in &columns {
        for piece in cut_column(column) {
            rows.push(row(outer_keys, &piece));
        }
    }
    let outer_indices = columns.keys().next().map_or(0, Vec::len);
    (0..outer_indices).rev().fold(rows, merge_rows)
}

/// Cuts a column into the pieces that get a line each.
fn cut_column<'e>(column: &Column<'e>) -> Vec<Column<'e>> {
    let mut pieces = Vec::new();
    let mut list = Vec::new();
    for run in column.chunk_by(|left, right| left.1 == right.1) {
        let (_, value) = run[0];
        if run.len() < SHORTEST_RUN && value.len() <= LONGEST_LISTED {
            list.extend(run);
            continue;
        }
        pieces.extend(cut_list(&std::mem::take(&mut list)));
        let ranges: Vec<_> = run
            .chunk_by(|left, right| follows(left.0, right.0))
            .collect();
        pieces.extend(ranges.chunks(PER_LINE).map(<[_]>::concat));
    }
    pieces.extend(cut_list(&list));
    pieces
}

fn cut_list<'e>(list: &Column<'e>) -> Vec<Column<'e>> {
    let line_of = |key: i64| key.div_euclid(PER_LINE as i64);
    let lines = list.chunk_by(|left, right| line_of(left.0) == line_of(right.0));
    lines.map(<[_]>::to_vec).collect()
}

fn row(outer_keys: &[i64], piece: &Column<'_>) -> Row {
    let mut keys: Vec<_> = outer_keys.iter().map(|&key| vec![key]).collect();
    keys.push(piece.iter().map(|&(key, _)| key).collect());
    let mut values: Vec<_> = piece.iter().map(|&(_, value)| value.to_owned()).collect();
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    }
    Row { keys, values }
}

/// Makes one row of those that differ only in the keys of one index.
fn merge_rows(rows: Vec<Row>, index: usize) -> Vec<Row> {
    let mut merged: IndexMap<Row, Vec<i64>> = IndexMap::new();
    for mut row in rows {
        let keys = std::mem::take(&mut row.keys[index]);
        merged.entry(row).or_default().extend(keys);
    }
    let restore = |(mut row, keys): (Row, Vec<i64>)| {
        row.keys[index] = keys;
        row
    };
    merged.into_iter().map(restore).collect()
}

/// The entries that [`fold`] was given, though in another order.
pub(super) fn unfold(text: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (path, values) in text.lines().filter_map(|line| line.split_once(" = ")) {
        let (pattern, indices) = split_path(path);
        let values = split_values(values);
        // The last index changes fastest, so its values repeat for each key of the others.
        for (keys, value) in combinations(&indices).iter().zip(values.iter().cycle()) {
            entries.push(Entry {
                path: join_path(&pattern, keys),
                value: (*value).to_owned(),
            });
        }
    }
    entries
}

/// Every way to take one key from each index.
fn combinations(indices: &[Vec<i64>]) -> Vec<Vec<String>> {
    let mut combinations = vec![Vec::new()];
    for keys in indices {
        let mut longer = Vec::new();
        for start in &combinations {
            for key in keys {
                longer.push([start.as_slice(), &[key.to_string()]].concat());
            }
        }
        combinations = longer;
    }
    combinations
}

/// Splits at each comma that is not between quotes.
fn split_values(text: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_separator = |character| {
        is_quoted ^= character == '"';
        character == ',' && !is_quoted
    };
    text.split(is_separator).map(str::trim_start).collect()
}

/// A path's pattern, and the keys of its indices. An index follows a `[` or a `#`.
fn split_path(path: &str) -> (Pattern<'_>, Vec<Vec<i64>>) {
    let mut pattern = Vec::new();
    let mut indices = Vec::new();
    let mut text_start = 0;
    for (opener, _) in path.match_indices(['[', '#']) {
        let start = opener + 1;
        let is_in_index = |character: char| character.is_ascii_digit() || ",-".contains(character);
        let end = path.len() - path[start..].trim_start_matches(is_in_index).len();
        if let Some(keys) = parse_keys(&path[start..end]) {
            pattern.push(&path[text_start..start]);
            indices.push(keys);
            text_start = end;
        }
    }
    pattern.push(&path[text_start..]);
    (pattern, indices)
}

fn join_path(pattern: &Pattern<'_>, indices: &[String]) -> String {
    let mut path = pattern[0].to_owned();
    for (index, text) in indices.iter().zip(&pattern[1..]) {
        path += index;
        path += text;
    }
    path
}

/// Whether two keys are in one range. Negative keys are in none, since `-` also joins a range.
fn follows(key: i64, next: i64) -> bool {
    key >= 0 && key.checked_add(1) == Some(next)
}

/// Such as `0-3,7`.
fn spell_keys(keys: &[i64]) -> String {
    let ranges = keys.chunk_by(|&key, &next| follows(key, next));
    let spell = |range: &[i64]| match range {
        [first, .., last] => format!("{first}-{last}"),
        _ => range[0].to_string(),
    };
    ranges.map(spell).collect::<Vec<_>>().join(",")
}

fn parse_keys(text: &str) -> Option<Vec<i64>> {
    let mut keys = Vec::new();
    for range in text.split(',') {
        if let Ok(key) = range.parse() {
            keys.push(key);
        } else {
            let (first, last) = range.split_once('-')?;
            keys.extend(first.parse::<i64>().ok()?..=last.parse().ok()?);
        }
    }
    Some(keys)
}

#[cfg(test)]
mod tests {
    use savecheck_difference::assert_same;

    use super::*;

    /// Folds lines of `path = value`, which must give `expected` and unfold to themselves.
    #[track_caller]
    fn assert_folds(lines: &[&str], expected: &str) {
        let entry = |line: &&str| {
            let (path, value) = line.split_once(" = ").unwrap();
            Entry {
                path: path.to_owned(),
                value: value.to_owned(),
            }
        };
        let entries: Vec<_> = lines.iter().map(entry).collect();
        assert_same!(fold(&entries), expected);
        assert_same!(unfold(expected), entries);
    }

    #[test]
    fn equal_values_are_written_once_with_their_ranges() {
        let lines = ["a[1] = 0", "a[2] = 0", "a[3] = 0", "a[40] = 0", "a[41] = 5"];
        assert_folds(&lines, "a[1-3,40] = 0\na[41] = 5\n");
    }

    #[test]
    fn a_list_breaks_at_the_same_keys_wherever_it_starts() {
        let lines = ["a#10 = 1", "a#11 = 2", "a#12 = 3"];
        assert_folds(&lines, "a#10-11 = 1, 2\na#12 = 3\n");
    }

    #[test]
    fn equal_lists_share_a_line() {
        let lines = [
            "a[0]/b[0] = 1",
            "a[0]/b[1] = 2",
            "a[1]/b[0] = 9",
            "a[2]/b[0] = 1",
            "a[2]/b[1] = 2",
        ];
        assert_folds(&lines, "a[0,2]/b[0-1] = 1, 2\na[1]/b[0] = 9\n");
    }

    #[test]
    fn negative_keys_and_commas_in_text_come_back() {
        let lines = [r#"a[-2] = "x, y""#, r#"a[-1] = " = ""#];
        assert_folds(&lines, "a[-2,-1] = \"x, y\", \" = \"\n");
    }
}
