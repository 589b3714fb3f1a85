//! What `page/worker.js` sees of this crate.

use std::io;

use savecheck_ops::search::Source;
use wasm_bindgen::prelude::*;

use crate::open::OpenFiles;
use crate::request::answer;

#[wasm_bindgen]
extern "C" {
    /// An object of the script's, which reads the files that a request lists.
    pub type FileSource;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_start(this: &FileSource, file: usize, len: usize) -> Result<Vec<u8>, JsValue>;
}

impl Source for FileSource {
    fn read(&self, file: usize, len: usize) -> io::Result<Vec<u8>> {
        // A browser's own words for this are long, and name no cause.
        let refusal = "it may have changed or moved since it was chosen, or be in use.";
        self.read_start(file, len)
            .map_err(|_| io::Error::other(refusal))
    }
}

/// The open files, as the worker holds them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Checker(OpenFiles);

/// A [`Reply`](crate::Reply), in the types that cross to JavaScript.
#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    /// What to show.
    pub json: Vec<u8>,
    /// The name of the file to offer, if there is one.
    #[wasm_bindgen(js_name = downloadName)]
    pub download_name: Option<String>,
    /// Its bytes.
    #[wasm_bindgen(js_name = downloadBytes)]
    pub download_bytes: Option<Vec<u8>>,
}

#[wasm_bindgen]
impl Checker {
    /// Starts with no file open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a request as JSON. A refusal is thrown as a string, which tells it from a crash.
    ///
    /// # Errors
    /// As [`answer`].
    pub fn answer(&mut self, request: &str, files: &FileSource) -> Result<Answer, String> {
        let request = serde_json::from_str(request).map_err(crate::Error::from);
        let reply = request.and_then(|request| answer(&mut self.0, &request, files));
        let reply = reply.map_err(|error| error.to_string())?;
        let download = reply.download.map(|file| (file.name, file.bytes));
        let (download_name, download_bytes) = download.unzip();
        Ok(Answer {
            json: reply.json,
            download_name,
            download_bytes,
        })
    }
}
