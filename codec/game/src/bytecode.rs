//! Finds calls in a compiled script.
//!
//! After its header, a script is a tree of nodes in words. A node is its kind and its value. A call
//! goes on with the number of its arguments and, for each, the place of that node.

use crate::records::{Record, WORD_BYTES};

// Words of the header, which always have 16 bits.
const HEADER_LENGTH: usize = 0;
const FORMAT: usize = 3;

// Kinds of node.
const NUMBER: i64 = 1;
const COMMAND: i64 = 6;
const SCRIPT: i64 = 7;

/// What a node calls.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Callee {
    Command(i64),
    Script(i64),
}

/// The argument of each call that has just one, where that is a constant.
///
/// Every place is tried, not only the nodes. Chance is unlikely to spell a whole call.
pub(crate) fn constant_arguments(script: &[u8], callee: Callee) -> impl Iterator<Item = i64> {
    let code = Code::of(script);
    let call = match callee {
        Callee::Command(id) => [COMMAND, id, 1],
        Callee::Script(id) => [SCRIPT, id, 1],
    };
    (0..code.bytes.len() / code.word_bytes).filter_map(move |at| {
        let mut words = (at..).zip(call);
        if !words.all(|(at, expected)| code.word(at) == Some(expected)) {
            return None;
        }
        let argument = usize::try_from(code.word(at + call.len())?).ok()?;
        (code.word(argument)? == NUMBER).then(|| code.word(argument + 1))?
    })
}

#[derive(Clone, Copy)]
struct Code<'a> {
    bytes: &'a [u8],
    word_bytes: usize,
}

impl<'a> Code<'a> {
    fn of(script: &'a [u8]) -> Self {
        let length = Record(script).length(HEADER_LENGTH, script.len());
        let (header, bytes) = script.split_at(length);
        // The first format has 16-bit words, and its header may be too short to say so.
        let word_bytes = match Record(header).word(FORMAT) {
            0 => WORD_BYTES,
            _ => size_of::<i32>(),
        };
        Self { bytes, word_bytes }
    }

    fn word(self, index: usize) -> Option<i64> {
        match *self.bytes.chunks_exact(self.word_bytes).nth(index)? {
            [low, high] => Some(i16::from_le_bytes([low, high]).into()),
            [a, b, c, d] => Some(i32::from_le_bytes([a, b, c, d]).into()),
            _ => None,
        }
    }
}
