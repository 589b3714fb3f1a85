//! Text as the JSON holds it.

/// Turns each byte into the character with that code.
pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
