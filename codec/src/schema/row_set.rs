//! A set of sibling rows, with a bit for each. A slice has some ninety properties.

/// A row's bit in a [`RowSet`]. The default is in no set, and adds nothing to one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Member {
    bit: u64,
    is_in_second_word: bool,
}

impl Member {
    pub(super) const FIRST: Self = Self {
        bit: 1,
        is_in_second_word: false,
    };

    pub(super) fn next(self) -> Self {
        let bit = self.bit.rotate_left(1);
        let has_wrapped = bit == 1;
        assert!(
            !(has_wrapped && self.is_in_second_word),
            "too many siblings"
        );
        Self {
            bit,
            is_in_second_word: self.is_in_second_word || has_wrapped,
        }
    }
}

/// It is two words and no `u128`, so that to look at a member takes only one of them.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RowSet([u64; 2]);

impl RowSet {
    #[inline]
    pub(super) fn contains(&self, member: Member) -> bool {
        self.0[usize::from(member.is_in_second_word)] & member.bit != 0
    }

    #[inline]
    pub(super) fn insert(&mut self, member: Member) {
        self.0[usize::from(member.is_in_second_word)] |= member.bit;
    }

    #[inline]
    pub(super) fn without(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }
}
