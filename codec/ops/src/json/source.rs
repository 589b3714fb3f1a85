//! The text of an exported save, read in pieces that each know their line.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::Error;

/// The whole text. A piece is a slice of it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub(super) &'a str);

impl<'a> Source<'a> {
    fn line_of(self, piece: &str) -> usize {
        let offset = piece.as_ptr().addr() - self.0.as_ptr().addr();
        1 + self.0[..offset].matches('\n').count()
    }

    /// A mistake at the start of a piece.
    pub(super) fn mistake(self, piece: &str, message: impl ToString) -> Error {
        Error::Json {
            line: self.line_of(piece),
            message: message.to_string(),
        }
    }

    fn syntax_error(self, piece: &str, error: &serde_json::Error) -> Error {
        // The parser counts lines from the start of the piece.
        let text = error.to_string();
        let message = text
            .rsplit_once(" at line ")
            .map_or(&*text, |(start, _)| start);
        Error::Json {
            line: self.line_of(piece) + error.line().saturating_sub(1),
            message: message.to_owned(),
        }
    }

    pub(super) fn parse<T: Deserialize<'a>>(self, piece: &'a str) -> Result<T, Error> {
        serde_json::from_str(piece).map_err(|error| self.syntax_error(piece, &error))
    }

    /// Runs `step` on each item of a list, which is never held whole.
    pub(super) fn each_item<T: Deserialize<'a>>(
        self,
        list: &'a RawValue,
        step: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut items = Items {
            step,
            result: Ok(()),
            item: PhantomData,
        };
        let parsed = serde_json::Deserializer::from_str(list.get()).deserialize_seq(&mut items);
        items.result?;
        parsed.map_err(|error| self.syntax_error(list.get(), &error))
    }

    /// The item of a list that has this number, from 1, or else the list. It takes another reading
    /// of the list, so it is only for the place of a mistake.
    pub(super) fn nth_item(self, list: &'a RawValue, number: usize) -> &'a str {
        let mut found = list;
        let mut count = 0;
        // The whole text has been found to be JSON, so this fails only for what is no list.
        let _ = self.each_item(list, |item| {
            count += 1;
            if count == number {
                found = item;
            }
            Ok(())
        });
        found.get()
    }
}

struct Items<T, F> {
    step: F,
    result: Result<(), Error>,
    item: PhantomData<T>,
}

impl<'a, T: Deserialize<'a>, F: FnMut(T) -> Result<(), Error>> Visitor<'a> for &mut Items<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while self.result.is_ok()
            && let Some(item) = list.next_element()?
        {
            self.result = (self.step)(item);
        }
        Ok(())
    }
}
