//! What a destination refuses.

use std::fs;
use std::path::Path;

use super::support::*;
use crate::{Destination, Error, Existing, Inputs};

/// The refusal of a write, which must be that of `permit` too.
fn refusal(path: &Path, is_folder: bool, existing: Existing, inputs: &Inputs) -> String {
    let destination = Destination {
        path,
        existing,
        inputs,
    };
    let name = if is_folder { "0" } else { "0.rsav" };
    let save = contents(name.as_ref(), &numbered(9));
    let message = destination.write(&save).unwrap_err().to_string();
    assert_eq!(
        destination.permit(is_folder).unwrap_err().to_string(),
        message
    );
    message
}

#[test]
fn what_is_in_the_way_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let at = |name| scratch.path().join(name);
    start(&at("0.rsav"), 1);
    start(&at("0"), 1);
    fs::create_dir(at("photos")).unwrap();
    fs::write(at("photos/me.png"), "mine").unwrap();
    let before = snapshot(scratch.path());
    for (name, is_folder, existing, words) in [
        ("0.rsav", false, Existing::Keep, "already exists"),
        ("0", true, Existing::Keep, "already exists"),
        ("0", false, Existing::Replace, "is a folder"),
        ("new/", false, Existing::Replace, "is a folder"),
        ("0.rsav", true, Existing::Replace, "is a file"),
        (
            "photos",
            true,
            Existing::Replace,
            "is a folder that is not a slot",
        ),
    ] {
        let message = refusal(&at(name), is_folder, existing, &Inputs::default());
        assert!(message.contains(&format!("{name} {words}")), "{message}");
    }
    assert_eq!(snapshot(scratch.path()), before);
}

#[cfg(unix)]
#[test]
fn no_input_is_replaced_under_any_name() {
    use std::os::unix::fs::symlink;
    let scratch = tempfile::tempdir().unwrap();
    let at = |name| scratch.path().join(name);
    start(&at("0.rsav"), 1);
    start(&at("0"), 1);
    fs::create_dir_all(at("game.rpgdir/music")).unwrap();
    fs::write(at("game.rpgdir/music/song"), "la").unwrap();
    symlink("0.rsav", at("link")).unwrap();
    symlink("0", at("slot-link")).unwrap();
    symlink("0/tags.bin", at("lump-link")).unwrap();
    fs::hard_link(at("0.rsav"), at("hard")).unwrap();
    fs::hard_link(at("0/state.bin"), at("hard-lump")).unwrap();
    let before = snapshot(scratch.path());
    for (input, output, is_folder) in [
        ("0.rsav", "0/../0.rsav", false),
        ("0.rsav", "link", false),
        ("link", "0.rsav", false),
        ("0.rsav", "hard", false),
        ("0", "slot-link", true),
        ("0", "0/state.bin", false),
        ("0", "0/slices.bin", false),
        ("0", "hard-lump", false),
        ("0/tags.bin", "0/state.bin", false),
        ("0/tags.bin", "0", true),
        ("lump-link", "0", true),
        ("hard-lump", "0", true),
        ("game.rpgdir", "game.rpgdir/music/song", false),
    ] {
        let mut inputs = Inputs::default();
        inputs.add(&at(input));
        let message = refusal(&at(output), is_folder, Existing::Replace, &inputs);
        assert!(
            message.contains("is the input"),
            "{input} to {output}: {message}"
        );
    }
    assert_eq!(snapshot(scratch.path()), before);

    let mut inputs = Inputs::default();
    inputs.add(&at("game.rpgdir"));
    let new_file = Destination {
        path: &at("game.rpgdir/report.html"),
        existing: Existing::Keep,
        inputs: &inputs,
    };
    assert!(new_file.permit(false).is_ok());
}

#[test]
fn standard_input_is_not_replaced() {
    if let Some((path, _)) = job() {
        let mut inputs = Inputs::default();
        inputs.add_stdin();
        let message = refusal(&path, path.is_dir(), Existing::Replace, &inputs);
        return assert!(message.contains("is the input"));
    }
    let scratch = tempfile::tempdir().unwrap();
    for (name, input) in [("0.rsav", "0.rsav"), ("0", "0/state.bin")] {
        let path = scratch.path().join(name);
        start(&path, 1);
        let stdin = fs::File::open(scratch.path().join(input)).unwrap();
        assert!(
            child(&path, "")
                .stdin(stdin)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn a_stream_goes_to_the_disk_as_it_comes_and_counts_only_when_whole() {
    let scratch = tempfile::tempdir().unwrap();
    let path = &scratch.path().join("dump.html");
    fs::write(path, "old").unwrap();
    let destination = Destination {
        path,
        existing: Existing::Replace,
        inputs: &Inputs::default(),
    };
    let given_up = destination.stream(|out| {
        out.write_all(&[b'x'; 100_000]).unwrap();
        let on_disk: usize = snapshot(scratch.path())
            .values()
            .flatten()
            .map(Vec::len)
            .sum();
        assert!(on_disk > 50_000);
        Err(Error::NoHome)
    });
    assert!(matches!(given_up, Err(Error::NoHome)));
    assert_eq!(names(scratch.path()), ["dump.html"]);
    assert_eq!(fs::read(path).unwrap(), b"old");

    let whole = destination.stream::<Box<dyn std::error::Error>>(|out| Ok(out.write_all(b"new")?));
    whole.unwrap();
    assert_eq!(fs::read(path).unwrap(), b"new");
}
