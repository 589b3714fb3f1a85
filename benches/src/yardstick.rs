//! The unit of speed: a byte-at-a-time 64-bit FNV-1a loop.
//!
//! A machine's speed drifts within one run, so the loop is timed before and after each measurement.
//! Each of its steps waits for the one before, so its speed does not depend on the bytes.

use std::hint::black_box;
use std::time::{Duration, Instant};

const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;

/// Long enough for the clock, and short enough to leave the caches as they are.
static BYTES: [u8; 32 * 1024] = [0x5a; _];

/// The loop's speed at one moment.
#[derive(Debug, Clone, Copy)]
pub struct Yardstick {
    bytes_per_second: f64,
}

impl Yardstick {
    /// Times the loop now. An interruption only ever slows it, so the best of a few tries counts.
    pub fn now() -> Self {
        let best = time_once().min(time_once()).min(time_once());
        Self {
            bytes_per_second: BYTES.len() as f64 / best.as_secs_f64(),
        }
    }

    /// Times the loop again, and gives the mean of then and now.
    pub fn until_now(self) -> Self {
        Self {
            bytes_per_second: self.bytes_per_second.midpoint(Self::now().bytes_per_second),
        }
    }

    /// How many bytes the loop gets through in this time.
    pub fn steps_in(self, seconds: f64) -> f64 {
        self.bytes_per_second * seconds
    }
}

fn time_once() -> Duration {
    let start = Instant::now();
    let mut hash = OFFSET_BASIS;
    for &byte in black_box(&BYTES) {
        hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    }
    black_box(hash);
    start.elapsed()
}
