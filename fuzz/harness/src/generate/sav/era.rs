//! The releases that wrote legacy saves, and how their slots differ.

use arbitrary::{Arbitrary, Result, Unstructured};

use crate::reference::sav::at;

/// Who wrote a slot. See the specification's table of releases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Era {
    Ypsiliform,
    Xocolatl,
    Werewaffle,
    Voxhumana,
    Ubersetzung,
    HastaLaQb,
    Version2,
}

impl Era {
    pub(super) fn has_16_bit_globals(self) -> bool {
        matches!(self, Self::HastaLaQb | Self::Version2)
    }

    pub(super) fn last_global(self) -> usize {
        match self {
            Self::Ypsiliform | Self::Xocolatl | Self::Werewaffle => at::LAST_GLOBAL,
            _ => at::LAST_EARLY_GLOBAL,
        }
    }

    pub(super) fn marker(self) -> [i64; 3] {
        match self {
            Self::HastaLaQb | Self::Version2 => [1, 1, 1],
            Self::Ubersetzung => [0, 0, 0],
            _ => [1, 0, 0],
        }
    }

    pub(super) fn slots_of_16_bits(self) -> usize {
        match self {
            Self::Ypsiliform => 600,
            Self::Xocolatl => 198,
            Self::Werewaffle | Self::Voxhumana => 100,
            _ => 0,
        }
    }

    pub(super) fn slots_of_8_bits(self) -> usize {
        match self {
            Self::HastaLaQb | Self::Version2 => 200,
            _ => 198,
        }
    }
}

impl Arbitrary<'_> for Era {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        // Most special cases are for the early marker, so its release comes twice.
        let eras = [
            Self::Ypsiliform,
            Self::Xocolatl,
            Self::Werewaffle,
            Self::Voxhumana,
            Self::Ubersetzung,
            Self::HastaLaQb,
            Self::HastaLaQb,
            Self::Version2,
        ];
        u.choose(&eras).copied()
    }
}
