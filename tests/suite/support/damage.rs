//! Damages files at random.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::seeded;

const CASES: u32 = 600;
/// At least this many of the damaged files must be accepted, and as many refused.
const LEAST_OF_EACH_OUTCOME: u32 = 20;

#[derive(Debug)]
struct Damage {
    overwritten_bytes: Vec<(Index, u8)>,
    cut_at: Option<Index>,
}

impl Damage {
    fn apply(&self, file: &mut Vec<u8>) {
        for (position, byte) in &self.overwritten_bytes {
            *position.get_mut(file) = *byte;
        }
        if let Some(position) = self.cut_at {
            file.truncate(position.index(file.len()));
        }
    }
}

/// Any byte; but often a digit, since JSON survives few others.
fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![any::<u8>(), b'0'..=b'9']
}

prop_compose! {
    fn any_damage()(
        overwritten_bytes in vec((any::<Index>(), byte()), 1..4),
        cut_at in option::weighted(0.25, any::<Index>()),
    ) -> Damage {
        Damage { overwritten_bytes, cut_at }
    }
}

/// Gives each of `files` to `is_accepted`, first whole and then damaged. That function asserts what else must hold.
pub fn check_damaged_files(files: impl Strategy<Value = Vec<u8>>, is_accepted: impl Fn(&[u8]) -> bool) {
    let accepted = Cell::new(0);
    let check = |(mut file, damage): (Vec<u8>, Damage)| {
        prop_assert!(is_accepted(&file), "the file is refused before it is damaged");
        damage.apply(&mut file);
        accepted.set(accepted.get() + u32::from(is_accepted(&file)));
        Ok(())
    };
    TestRunner::new(seeded(CASES)).run(&(files, any_damage()), check).unwrap();

    let accepted = accepted.get();
    let refused = CASES - accepted;
    assert!(accepted.min(refused) >= LEAST_OF_EACH_OUTCOME, "{accepted} were accepted and {refused} refused");
}
