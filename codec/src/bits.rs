//! Bit sets as saves store them: bit n is in byte n / 8, least significant first.

/// The numbers of the bits that are set, in rising order.
pub fn set_bits(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let words = bytes.chunks(size_of::<u64>()).enumerate();
    let used_words = words.filter(|(_, word)| *word != [0; size_of::<u64>()]);
    used_words.flat_map(|(index, word)| {
        let set = (0..8 * word.len()).filter(move |&bit| is_set(word, bit));
        set.map(move |bit| index * u64::BITS as usize + bit)
    })
}

/// Whether a bit is set. One past the end is not.
pub fn is_set(bytes: &[u8], bit: usize) -> bool {
    let mask = 1 << (bit % 8);
    bytes.get(bit / 8).is_some_and(|byte| byte & mask != 0)
}

/// Sets or clears a bit. To hold a set one, the bytes grow by 16-bit words, as the engine's do.
pub(crate) fn switch(bytes: &mut Vec<u8>, bit: usize, on: bool) {
    if is_set(bytes, bit) == on {
        return;
    }
    if bit / 8 >= bytes.len() {
        bytes.resize((bit / 16 + 1) * 2, 0);
    }
    bytes[bit / 8] ^= 1 << (bit % 8);
}
