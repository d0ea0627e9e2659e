//! Integers that are kept from `frames` for the legacy arrays, which repeat them axis by axis.
//!
//! Where not all fit, the last frames are kept, because the first ones have their poses cached.

use std::sync::OnceLock;

use crate::Budget;
use crate::bake::{ALL_AXES, Deformed, Plan};
use crate::budget::Reservation;

/// One frame, by axis and slot.
type Axes = [Box<[i16]>; 3];

pub struct KeptFrames {
    first_frame: usize,
    frames: Vec<OnceLock<Axes>>,
    _memory: Reservation,
}

impl KeptFrames {
    /// `None` if there is no memory to spare.
    pub fn new(plan: &Plan, budget: &Budget) -> Option<Self> {
        let frame_bytes = size_of::<OnceLock<Axes>>() + plan.positions.slot_count() * size_of::<[i16; 3]>();
        // They come on top of the poses, so they get half as much.
        let count = plan.timeline.frame_count().min(plan.cache_bytes() / 2 / frame_bytes);
        let first_frame = plan.timeline.frame_count() - count;
        let mut memory = budget.reservation();
        let is_spare = memory.add_if_spare((count * frame_bytes) as u64);
        is_spare.then(|| Self { first_frame, frames: vec![OnceLock::new(); count], _memory: memory })
    }

    /// Keeps a frame's positions, if it is one of the last and they fit an i16.
    pub fn offer(&self, frame: usize, Deformed { vectors, .. }: &Deformed<i32>) {
        let Some(place) = self.place_of(frame) else { return };
        if ALL_AXES.into_iter().all(|axis| vectors.fits_i16(axis)) {
            place.get_or_init(|| [0, 1, 2].map(|axis| vectors.axis(axis).iter().map(|&value| value as i16).collect()));
        }
    }

    /// By slot.
    pub fn axis(&self, frame: usize, axis: usize) -> Option<&[i16]> {
        Some(&self.place_of(frame)?.get()?[axis])
    }

    fn place_of(&self, frame: usize) -> Option<&OnceLock<Axes>> {
        self.frames.get(frame.checked_sub(self.first_frame)?)
    }
}
