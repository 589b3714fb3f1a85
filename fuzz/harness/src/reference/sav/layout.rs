//! The blocks of a slot, read from the specification's own table.

use std::fmt::{self, Debug, Write};
use std::ops::Range;
use std::sync::LazyLock;

use super::at;

/// The blocks of a slot, in the order of their words.
pub static BLOCKS: LazyLock<Vec<Block>> = LazyLock::new(|| {
    let page = include_str!("../../../../../spec/book/generated/sav-layout.md");
    let mut blocks = Vec::new();
    for line in page.lines().filter(|line| line.contains("| `")) {
        add_row(&mut blocks, line);
    }
    blocks
});

/// The column "Each is".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Shape {
    Word,
    Text,
    Number,
    Bits,
    Record,
}

/// One row of the table: a run of equal elements.
#[derive(Debug)]
pub struct Block {
    /// Its name in paths.
    pub name: &'static str,
    /// Its first word, from the start of the slot or of the record that it is part of.
    pub first: usize,
    /// How many elements it has.
    pub count: usize,
    /// The words in each.
    pub width: usize,
    /// How each is stored.
    pub shape: Shape,
    /// The column "Meaning".
    pub meaning: &'static str,
    /// The parts of a record.
    pub parts: Vec<Block>,
}

impl Block {
    /// All its words.
    pub fn words(&self) -> Range<usize> {
        at::run(self.first, self.count * self.width)
    }

    /// Whether the brackets after its name hold a bit, and not an index.
    pub fn is_one_bit_set(&self) -> bool {
        self.shape == Shape::Bits && self.count == 1
    }
}

fn add_row(blocks: &mut Vec<Block>, line: &'static str) {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let [_, first, path, count, each, meaning, ..] = cells[..] else {
        panic!("too few columns in {line}");
    };
    let (shape, width) = each.split_once(", ").unwrap_or((each, "1"));
    let mut names = path.trim_matches('`').split('/');
    let name = names.next_back().expect(line);
    // A part's row comes after that of its record.
    let siblings = names.fold(blocks, |above, _| &mut above.last_mut().expect(line).parts);
    siblings.push(Block {
        name,
        first: first.parse().expect(line),
        count: count.parse().expect(line),
        width: width.trim_end_matches(" words").parse().expect(line),
        shape: match shape {
            "word" => Shape::Word,
            "text" => Shape::Text,
            "number" => Shape::Number,
            "bits" => Shape::Bits,
            "record" => Shape::Record,
            _ => panic!("unknown shape in {line}"),
        },
        meaning,
        parts: Vec::new(),
    });
}

/// A word, a text, a number or a bit set.
#[derive(Clone)]
pub struct Element {
    /// The records that it is in and then its own block, each with an index.
    pub steps: Vec<(&'static Block, usize)>,
    /// Its words, from the slot's start.
    pub words: Range<usize>,
}

impl Element {
    /// The element that a word of a slot belongs to.
    pub fn holding(word: usize) -> Self {
        let mut steps = Vec::new();
        let mut words = 0..at::SLOT_WORDS;
        let mut blocks = &BLOCKS[..];
        while !blocks.is_empty() {
            let offset = word - words.start;
            let block = &blocks[blocks.partition_point(|block| block.first <= offset) - 1];
            let index = (offset - block.first) / block.width;
            words = at::run(words.start + block.first + index * block.width, block.width);
            steps.push((block, index));
            blocks = &block.parts;
        }
        Self { steps, words }
    }

    /// Its own block.
    pub fn block(&self) -> &'static Block {
        self.steps[self.steps.len() - 1].0
    }

    /// Its path in a slot, such as `slot[0]/hero_stats[2]/cur[0]`.
    pub fn path(&self, slot: usize) -> String {
        format!("slot[{slot}]/{self:?}")
    }
}

/// The path without its slot. An only element has no brackets.
impl Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, &(block, index)) in self.steps.iter().enumerate() {
            if depth > 0 {
                f.write_char('/')?;
            }
            f.write_str(block.name)?;
            if block.count > 1 || index > 0 {
                write!(f, "[{index}]")?;
            }
        }
        Ok(())
    }
}
