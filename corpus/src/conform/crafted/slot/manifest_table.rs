//! Manifests with a right checksum, in which one node does not obey the manifest's table.

use savecheck_fuzz::reference::slot::manifest::section;
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, small};

const ONLY_INTEGERS: &str = "only an integer is an `int`";
const TABLE: &str = "The other RELOAD lumps each have a table";
const EACH_COPY: &str = "Each copy must still obey";
const LUMP: &str = "globals.bin";

pub(super) fn add(cases: &mut Cases) {
    types(cases);
    ranges(cases);
    later_copies(cases);
}

fn types(cases: &mut Cases) {
    let mut group = cases.rejected("table", "schema/wrong-type", &[ONLY_INTEGERS]);
    let as_digits = |node: &mut Node| {
        node.value = node.value.as_int().unwrap_or(0).to_string().as_str().into();
    };
    let as_float = |node: &mut Node| node.value = node.value.as_float().unwrap_or(0.0).into();
    let forms = [("digits", as_digits as fn(&mut Node)), ("float", as_float)];
    for (form, convert) in forms {
        let about = |node| format!("A `{node}` has the right number, as {form}.");
        let slot = small().with_manifest(|root| convert(root.ensure("version")));
        group.add(format!("version-as-{form}"), about("version"), slot);
        let slot = small().with_entry(LUMP, |entry| convert(entry.ensure("size")));
        group.add(format!("size-as-{form}"), about("size"), slot);
        let ordered = small().with_order("", [0]);
        let slot = ordered.with_manifest(|root| convert(root.ensure("layout/order/from")));
        group.add(format!("from-as-{form}"), about("from"), slot);
    }

    let mut group = cases.rejected("table", "schema/wrong-type", &[TABLE]);
    let slot = small()
        .with_manifest(|root| _ = section(root, "fingerprints").add("map", 0).add("hash", 5));
    group.add(
        "hash-as-integer",
        "A fingerprint's `hash` is an integer.",
        slot,
    );
    let slot = small().with_manifest(|root| _ = section(root, "layout").add("names", 5));
    group.add("names-as-integer", "`layout/names` is an integer.", slot);
}

fn ranges(cases: &mut Cases) {
    let mut group = cases.rejected("table", "schema/out-of-range", &[TABLE]);
    group.add(
        "negative-from",
        "An order has the key -1.",
        small().with_order("", [-1]),
    );
    let slot = small().with_manifest(|root| {
        section(root, "fingerprints")
            .add("map", -1)
            .add("hash", "8 bytes!");
    });
    group.add("negative-subject", "A fingerprint is for map -1.", slot);
}

fn later_copies(cases: &mut Cases) {
    let mut group = cases.rejected("table", "schema/out-of-range", &[EACH_COPY]);
    let slot = small().with_manifest(|root| _ = root.add("version", 0));
    group.add(
        "second-version-0",
        "It has two versions: 1, and then 0.",
        slot,
    );

    let mut group = cases.rejected("table", "schema/missing-section", &[EACH_COPY]);
    let slot = small().with_manifest(|root| _ = root.add("lumps", Value::Null).add("lump", LUMP));
    group.add(
        "second-list-incomplete",
        "An entry in a second `lumps` has no size and no CRC-32.",
        slot,
    );
}
