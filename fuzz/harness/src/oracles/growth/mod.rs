//! Work, memory and output are linear in the input. They are counted, and never timed.
//!
//! A case is a shape of save in which some part repeats, and an operation. The operation runs on
//! that shape at two sizes, and must not cost much more for each byte at the larger one.

mod operation;
mod shape;
mod wreckage;

use std::collections::BTreeMap;

use arbitrary::Arbitrary;

use crate::target::of_cases;
use crate::{Target, case_from, generate};
use operation::Operation;
use shape::Shape;

pub(super) static TARGETS: &[Target] = &[Target {
    seeds,
    ..of_cases!(growth)
}];

/// How often the part repeats. With fewer, a quadratic cost hides behind a large linear one.
const REPEATS: [usize; 2] = [1000, 4000];

/// How much dearer a byte may be at the larger size. Sorting takes 1.2, and quadratic work up to 4.
const ALLOWED_RISE: f64 = 1.35;

/// A listing gives this many bytes of long paths in full, and only then starts to shorten them.
const LONG_PATHS: u64 = 1 << 20;

/// An operation on a shape of save.
#[derive(Debug, Arbitrary)]
pub struct Growth {
    operation: Operation,
    shape: Shape,
}

/// Each operation on each family of shapes. A case is too slow for chance to pair them all.
fn seeds() -> Vec<Vec<u8>> {
    // A derived `Arbitrary` picks an enum's variant by the top bits of four bytes.
    let variants = |most: u32| (0..most).map(move |n| (u32::MAX / most * n + 1).to_le_bytes());
    let mut seeds = BTreeMap::new();
    for operation in variants(32) {
        for shape in variants(8) {
            for detail in variants(8) {
                let rest = generate::noise(seeds.len() as u64, 200);
                let choices = [&operation[..], &shape, &detail, &rest].concat();
                let case: Growth = case_from(&choices);
                let pair = format!("{:?} {}", case.operation, case.shape.family());
                seeds.entry(pair).or_insert(choices);
            }
        }
    }
    seeds.into_values().collect()
}

/// As [`growth_with`], where comparisons cannot be counted.
pub fn growth(case: &Growth) {
    growth_with(case, || 0);
}

/// Four times the input takes no more than about four times the comparisons, the allocations, the
/// memory and the output. `comparisons` gives how many this thread has made so far.
pub fn growth_with(case: &Growth, comparisons: fn() -> u64) {
    let [small, large] = REPEATS.map(|repeats| {
        let input = case.operation.prepare(&case.shape, repeats);
        let mut output: u64 = 0;
        let long_paths = if repeats == REPEATS[1] { LONG_PATHS } else { 0 };
        let before = comparisons();
        let memory = allocation_counter::measure(|| output = case.operation.run(&input));
        let long_paths = output.min(long_paths);
        let held_paths = case.operation.memory_for_output(long_paths);
        Cost {
            input: input.size,
            counts: [
                comparisons() - before,
                memory.count_total,
                memory.bytes_total.saturating_sub(held_paths),
                memory.bytes_max.saturating_sub(held_paths),
                output - long_paths,
            ],
        }
    });
    // What does not repeat can be long and cheap, and keys take more bytes as they rise.
    let scale = (REPEATS[1] / REPEATS[0]) as f64;
    let scale = scale.max(large.input as f64 / small.input as f64);
    for (index, (what, factor, free)) in MEASURES.into_iter().enumerate() {
        let allowed = small.counts[index] as f64 * scale * factor + free * large.input as f64;
        assert!(
            large.counts[index] as f64 <= allowed,
            "{} {what} for {} bytes, and {} for {}",
            small.counts[index],
            small.input,
            large.counts[index],
            large.input,
        );
    }
}

/// What is counted, by how much it may rise, and how much of it is no concern for each byte of input.
/// Lists double as they grow, so bytes of memory go up in steps.
const MEASURES: [(&str, f64, f64); 5] = [
    ("comparisons", ALLOWED_RISE, 10.0),
    ("allocations", ALLOWED_RISE, 1.0),
    ("bytes allocated", 2.0, 12.0),
    ("bytes held at once", 2.0, 12.0),
    ("bytes of output", ALLOWED_RISE, 12.0),
];

struct Cost {
    input: usize,
    /// In the order of [`MEASURES`].
    counts: [u64; MEASURES.len()],
}
