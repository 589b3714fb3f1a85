//! The 64-bit XXH3 hash with no seed. Every number here is from that algorithm's specification.

#[rustfmt::skip]
const SECRET: [u8; 192] = [
    0xb8, 0xfe, 0x6c, 0x39, 0x23, 0xa4, 0x4b, 0xbe, 0x7c, 0x01, 0x81, 0x2c, 0xf7, 0x21, 0xad, 0x1c,
    0xde, 0xd4, 0x6d, 0xe9, 0x83, 0x90, 0x97, 0xdb, 0x72, 0x40, 0xa4, 0xa4, 0xb7, 0xb3, 0x67, 0x1f,
    0xcb, 0x79, 0xe6, 0x4e, 0xcc, 0xc0, 0xe5, 0x78, 0x82, 0x5a, 0xd0, 0x7d, 0xcc, 0xff, 0x72, 0x21,
    0xb8, 0x08, 0x46, 0x74, 0xf7, 0x43, 0x24, 0x8e, 0xe0, 0x35, 0x90, 0xe6, 0x81, 0x3a, 0x26, 0x4c,
    0x3c, 0x28, 0x52, 0xbb, 0x91, 0xc3, 0x00, 0xcb, 0x88, 0xd0, 0x65, 0x8b, 0x1b, 0x53, 0x2e, 0xa3,
    0x71, 0x64, 0x48, 0x97, 0xa2, 0x0d, 0xf9, 0x4e, 0x38, 0x19, 0xef, 0x46, 0xa9, 0xde, 0xac, 0xd8,
    0xa8, 0xfa, 0x76, 0x3f, 0xe3, 0x9c, 0x34, 0x3f, 0xf9, 0xdc, 0xbb, 0xc7, 0xc7, 0x0b, 0x4f, 0x1d,
    0x8a, 0x51, 0xe0, 0x4b, 0xcd, 0xb4, 0x59, 0x31, 0xc8, 0x9f, 0x7e, 0xc9, 0xd9, 0x78, 0x73, 0x64,
    0xea, 0xc5, 0xac, 0x83, 0x34, 0xd3, 0xeb, 0xc3, 0xc5, 0x81, 0xa0, 0xff, 0xfa, 0x13, 0x63, 0xeb,
    0x17, 0x0d, 0xdd, 0x51, 0xb7, 0xf0, 0xda, 0x49, 0xd3, 0x16, 0x55, 0x26, 0x29, 0xd4, 0x68, 0x9e,
    0x2b, 0x16, 0xbe, 0x58, 0x7d, 0x47, 0xa1, 0xfc, 0x8f, 0xf8, 0xb8, 0xd1, 0x7a, 0xd0, 0x31, 0xce,
    0x45, 0xcb, 0x3a, 0x8f, 0x95, 0x16, 0x04, 0x28, 0xaf, 0xd7, 0xfb, 0xca, 0xbb, 0x4b, 0x40, 0x7e,
];

const PRIMES_32: [u64; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
const PRIMES_64: [u64; 5] = [
    0x9e37_79b1_85eb_ca87,
    0xc2b2_ae3d_27d4_eb4f,
    0x1656_67b1_9e37_79f9,
    0x85eb_ca77_c2b2_ae63,
    0x27d4_eb2f_1656_67c5,
];
const MIXERS: [u64; 2] = [0x1656_6791_9e37_79f9, 0x9fb2_1c65_1e98_df25];

pub(super) fn xxh3(input: &[u8]) -> u64 {
    let len = input.len();
    let start = (len as u64).wrapping_mul(PRIMES_64[0]);
    let mix = |at, secret_at| {
        let low = u64_at(input, at) ^ secret(secret_at);
        fold(low, u64_at(input, at + 8) ^ secret(secret_at + 8))
    };
    match len {
        0 => old_avalanche(secret(56) ^ secret(64)),
        1..=3 => {
            let bytes = [input[len - 1], len as u8, input[0], input[len / 2]];
            old_avalanche(u32_at(&bytes, 0) ^ u32_at(&SECRET, 0) ^ u32_at(&SECRET, 4))
        }
        4..=8 => {
            let mut hash =
                (u32_at(input, 0) << 32 | u32_at(input, len - 4)) ^ secret(8) ^ secret(16);
            hash ^= hash.rotate_left(49) ^ hash.rotate_left(24);
            hash = hash.wrapping_mul(MIXERS[1]);
            hash ^= (hash >> 35) + len as u64;
            hash = hash.wrapping_mul(MIXERS[1]);
            hash ^ hash >> 28
        }
        9..=16 => {
            let low = u64_at(input, 0) ^ secret(24) ^ secret(32);
            let high = u64_at(input, len - 8) ^ secret(40) ^ secret(48);
            finish(len as u64, [low.swap_bytes(), high, fold(low, high)])
        }
        17..=128 => {
            let pair = |n| [mix(16 * n, 32 * n), mix(len - 16 * (n + 1), 32 * n + 16)];
            finish(start, (0..len.div_ceil(32)).flat_map(pair))
        }
        129..=240 => {
            let first = finish(start, (0..8).map(|n| mix(16 * n, 16 * n)));
            let others = (8..len / 16).map(|n| mix(16 * n, 16 * (n - 8) + 3));
            finish(first, others.chain([mix(len - 16, 119)]))
        }
        _ => {
            let lanes = accumulate(input);
            let keyed = |lane: usize| lanes[lane] ^ secret(11 + 8 * lane);
            finish(start, (0..4).map(|n| fold(keyed(2 * n), keyed(2 * n + 1))))
        }
    }
}

/// Adds up a long input in stripes of 64 bytes, and scrambles the sums after each 16 of them.
fn accumulate(input: &[u8]) -> [u64; 8] {
    let [small_1, small_2, small_3] = PRIMES_32;
    let [large_1, large_2, large_3, large_4, large_5] = PRIMES_64;
    let mut lanes = [
        small_3, large_1, large_2, large_3, large_4, small_2, large_5, small_1,
    ];
    for stripe in 0..(input.len() - 1) / 64 {
        add_stripe(&mut lanes, &input[64 * stripe..], 8 * (stripe % 16));
        if stripe % 16 == 15 {
            for (place, lane) in lanes.iter_mut().enumerate() {
                *lane = (*lane ^ *lane >> 47 ^ secret(128 + 8 * place)).wrapping_mul(small_1);
            }
        }
    }
    add_stripe(&mut lanes, &input[input.len() - 64..], 121);
    lanes
}

fn add_stripe(lanes: &mut [u64; 8], stripe: &[u8], secret_at: usize) {
    for lane in 0..lanes.len() {
        let value = u64_at(stripe, 8 * lane);
        let keyed = value ^ secret(secret_at + 8 * lane);
        lanes[lane ^ 1] = lanes[lane ^ 1].wrapping_add(value);
        lanes[lane] = lanes[lane].wrapping_add((keyed & 0xffff_ffff) * (keyed >> 32));
    }
}

fn finish(start: u64, terms: impl IntoIterator<Item = u64>) -> u64 {
    let sum = terms.into_iter().fold(start, u64::wrapping_add);
    let hash = (sum ^ sum >> 37).wrapping_mul(MIXERS[0]);
    hash ^ hash >> 32
}

/// The last step of XXH64.
fn old_avalanche(hash: u64) -> u64 {
    let hash = (hash ^ hash >> 33).wrapping_mul(PRIMES_64[1]);
    let hash = (hash ^ hash >> 29).wrapping_mul(PRIMES_64[2]);
    hash ^ hash >> 32
}

fn fold(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

fn secret(at: usize) -> u64 {
    u64_at(&SECRET, at)
}

fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*bytes[at..].first_chunk().unwrap())
}

fn u32_at(bytes: &[u8], at: usize) -> u64 {
    u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()).into()
}
