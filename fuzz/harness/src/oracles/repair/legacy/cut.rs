//! What a slot that is cut short must be completed to: "Damage" in `spec/book/sav.md`.

use savecheck_ops::Account;
use savecheck_ops::account::Loss;

use super::updates::{SLOT_BYTES, word};
use crate::oracles::repair::judge::{Check, same};
use crate::reference::sav::{BLOCKS, Block, Element};

/// In `bits_magic`.
const MAGIC: i16 = 4444;

pub(super) fn block(name: &str) -> &'static Block {
    BLOCKS.iter().find(|block| block.name == name).expect(name)
}

/// Whether enough is left of a saved game to complete it.
pub(super) fn can_be_completed(slot: &[u8]) -> bool {
    let stats = block("hero_stats");
    let may_be_shifted =
        slot.len() == SLOT_BYTES - 1 && word(slot, block("bits_magic").first) != MAGIC;
    slot.len() / 2 >= stats.first + stats.width && !may_be_shifted
}

/// A file whose last slot is whole again.
pub(super) struct Completed {
    pub(super) bytes: Vec<u8>,
    /// The paths that must be listed as assumed.
    pub(super) assumed: Vec<String>,
    slot: String,
    /// The first word of the element that the cut is in.
    pub(super) kept: usize,
    cut_at: usize,
}

impl Completed {
    pub(super) fn new(file: &[u8]) -> Self {
        let start = file.len() / SLOT_BYTES * SLOT_BYTES;
        let name = format!("slot[{}]", start / SLOT_BYTES);
        let left = file.len() - start;
        let (cut_block, index) = Element::holding(left / 2).steps[0];
        let kept = cut_block.first + index * cut_block.width;
        let mut slot = file[start..][..2 * kept].to_vec();
        slot.resize(SLOT_BYTES, 0);

        // A hero's experience must spell a number.
        let experience = block("experience");
        for hero in 0..experience.count {
            let record = experience.first + hero * experience.width;
            if record >= kept && word(&slot, block("hero_id").first + hero) > 0 {
                for number in &experience.parts {
                    slot[2 * (record + number.first)] = b'0';
                }
            }
        }

        let mut assumed = Vec::new();
        let mut halves = block("globals_low")
            .words()
            .zip(block("globals_high").words());
        if halves.any(|(low, high)| word(&slot, low) != 0 && high >= kept) {
            assumed.push(format!("{name}/globals_low"));
        }
        if left == SLOT_BYTES - 1 {
            assumed.push(name.clone());
        }
        Self {
            bytes: [&file[..start], &slot].concat(),
            assumed,
            slot: name,
            kept,
            cut_at: file.len(),
        }
    }

    /// Just the blocks that the cut has reached are listed, both as gone and as rebuilt.
    pub(super) fn check_account(&self, account: &Account) -> Check {
        let is_lost = |block: &&Block| self.kept < block.words().end && block.name != "pad_end";
        let path = |block: &Block| format!("{}/{}", self.slot, block.name);
        let lost: Vec<_> = BLOCKS.iter().filter(is_lost).map(path).collect();

        let rebuilt = account
            .rebuilt
            .listed
            .iter()
            .map(|one| match one.path.rsplit_once('[') {
                Some((block, _)) if one.path.ends_with(']') => block,
                _ => &one.path,
            });
        same(
            "the rebuilt blocks",
            lost.iter().map(String::as_str),
            rebuilt,
        )?;

        let rest = (!lost.is_empty()).then(|| Loss::Rest(self.cut_at).to_string());
        let gone = account.gone.listed.iter().map(|loss| match loss {
            Loss::Part { name: path, .. } | Loss::Possible { path, .. } => path.clone(),
            other => other.to_string(),
        });
        same("what is gone", lost.into_iter().chain(rest), gone)
    }
}
