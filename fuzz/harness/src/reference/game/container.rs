//! The series of lumps that a `.rpg` file is.

/// The most bytes in a lump's name.
pub const LONGEST_NAME: usize = 50;

/// A lump's name and its data.
pub type Lump<'a> = (&'a [u8], &'a [u8]);

/// What comes before a lump's data.
pub fn header(name: &[u8], size: usize) -> Vec<u8> {
    let [low_0, low_1, high_0, high_1] = (size as u32).to_le_bytes();
    [name, &[0, high_0, high_1, low_0, low_1]].concat()
}

/// The lumps as one file, in this order.
pub fn pack(lumps: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut file = Vec::new();
    for (name, data) in lumps {
        file.extend(header(name.as_ref(), data.as_ref().len()));
        file.extend_from_slice(data.as_ref());
    }
    file
}

/// The lumps of a file.
///
/// # Errors
/// The offset of the first lump that is not sound.
pub fn unpack(file: &[u8]) -> Result<Vec<Lump<'_>>, usize> {
    let mut lumps = Vec::new();
    let mut rest = file;
    while !rest.is_empty() {
        let offset = file.len() - rest.len();
        lumps.push(take_lump(&mut rest).ok_or(offset)?);
    }
    Ok(lumps)
}

fn take_lump<'a>(rest: &mut &'a [u8]) -> Option<Lump<'a>> {
    let name = rest.split_off(..rest.iter().position(u8::is_ascii_control)?)?;
    let &[0, high_0, high_1, low_0, low_1] = rest.split_off(..5)? else {
        return None;
    };
    let size = u32::from_le_bytes([low_0, low_1, high_0, high_1]);
    let data = rest.split_off(..size as usize)?;
    (1..=LONGEST_NAME)
        .contains(&name.len())
        .then_some((name, data))
}
