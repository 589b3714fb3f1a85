//! The page's requests, answered without a browser.

mod opening;
mod rewriting;

use std::path::{Path, PathBuf};
use std::{fs, io};

use savecheck_ops::search::Source;
use savecheck_web::{Download, OpenFiles, answer};
use serde_json::{Value as Json, json};

fn corpus(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join("corpus").join(path)
}

struct Disk(Vec<PathBuf>);

impl Source for Disk {
    fn read(&self, file: usize, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = fs::read(&self.0[file])?;
        bytes.truncate(len);
        Ok(bytes)
    }
}

/// Stands in for the script.
#[derive(Default)]
struct Page(OpenFiles);

impl Page {
    fn with(samples: &[&str]) -> Self {
        let mut page = Self::default();
        for sample in samples {
            page.drop(&[corpus(sample)]);
        }
        page
    }

    /// Drops files and folders, and gives the list of open files.
    fn drop(&mut self, paths: &[PathBuf]) -> Json {
        let mut listing = Vec::new();
        let mut files = Vec::new();
        for path in paths {
            let entries = walkdir::WalkDir::new(path).into_iter().flatten();
            for entry in entries.filter(|entry| entry.file_type().is_file()) {
                let len = entry.metadata().unwrap().len();
                listing.push(json!({ "path": as_dropped(entry.path(), path), "len": len }));
                files.push(entry.into_path());
            }
        }
        let request = json!({ "kind": "add", "listing": listing });
        self.send(request, &Disk(files)).unwrap().0
    }

    fn send(&mut self, request: Json, disk: &Disk) -> Result<(Json, Option<Download>), String> {
        let request = serde_json::from_value(request).unwrap();
        let reply = answer(&mut self.0, &request, disk).map_err(|error| error.to_string())?;
        Ok((serde_json::from_slice(&reply.json).unwrap(), reply.download))
    }

    fn ask(&mut self, request: Json) -> Result<(Json, Option<Download>), String> {
        self.send(request, &Disk(Vec::new()))
    }
}

/// A path as a browser gives it: from what was dropped down, with slashes.
fn as_dropped(path: &Path, dropped: &Path) -> String {
    let within = path.strip_prefix(dropped.parent().unwrap()).unwrap();
    let names: Vec<_> = within.iter().map(|name| name.to_string_lossy()).collect();
    names.join("/")
}
