//! The encoders' buffer. Small pieces go into a window of fixed size, which takes one check for
//! room where pushing to a `Vec` takes one for each piece.

use crate::Error;
use crate::limits::MAX_SAVE_BYTES;

const WINDOW: usize = 64;

/// The bytes after those written so far.
pub(crate) type Window = [u8; WINDOW];

/// A file that is being built.
pub(crate) struct Output {
    /// What has been written, and then room for more.
    bytes: Vec<u8>,
    /// How much has been written.
    len: usize,
}

impl Output {
    /// The buffer never moves if the file takes no more than `size_hint` bytes.
    pub(crate) fn new(size_hint: usize) -> Self {
        Self {
            bytes: vec![0; size_hint + WINDOW],
            len: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The next `len` bytes. What is put there counts once [`advance`](Self::advance) is called.
    #[inline(always)]
    pub(crate) fn room(&mut self, len: usize) -> &mut [u8] {
        let end = self.len + len;
        if end > self.bytes.len() {
            self.bytes = grown(std::mem::take(&mut self.bytes), end);
        }
        &mut self.bytes[self.len..end]
    }

    #[inline(always)]
    pub(crate) fn window(&mut self) -> &mut Window {
        self.room(WINDOW)
            .try_into()
            .expect("the room is a window's")
    }

    #[inline]
    pub(crate) fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Overwrites the four bytes at `at` with a size or an offset.
    #[inline]
    pub(crate) fn patch(&mut self, at: usize, value: usize) {
        let field = (value as u32).to_le_bytes();
        self.bytes[at..at + field.len()].copy_from_slice(&field);
    }

    /// The bytes, unless no decoder would read them back.
    #[inline(always)]
    pub(crate) fn finish(mut self) -> Result<Vec<u8>, Error> {
        if self.len > MAX_SAVE_BYTES {
            return Err(Error::past_size_limit());
        }
        self.bytes.truncate(self.len);
        Ok(self.bytes)
    }
}

/// Takes the buffer by value, so that no pointer to the `Output` keeps it out of registers.
#[cold]
#[inline(never)]
fn grown(mut bytes: Vec<u8>, needed: usize) -> Vec<u8> {
    // A quarter more keeps growth linear, where `resize` alone would double the capacity.
    let len = needed + needed / 4;
    bytes.reserve_exact(len - bytes.len());
    bytes.resize(len, 0);
    bytes
}
