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
    /// Makes room for the last `count` frames. `None` if there is no memory to spare.
    pub fn new(plan: &Plan, count: usize, budget: &Budget) -> Option<Self> {
        let first_frame = plan.timeline.frame_count() - count;
        let mut memory = budget.reservation();
        let is_spare = memory.add_if_spare((count * Self::frame_bytes(plan)) as u64);
        is_spare.then(|| Self { first_frame, frames: vec![OnceLock::new(); count], _memory: memory })
    }

    pub fn frame_bytes(plan: &Plan) -> usize {
        size_of::<OnceLock<Axes>>() + plan.positions.slot_count() * size_of::<[i16; 3]>()
    }

    /// How many frames to keep, within [`Plan::cache_bytes`]. The poses get what is left of that.
    pub fn best_count(plan: &Plan, scale: f64) -> usize {
        let rest_pose_fits = plan.bounds.reach() * scale <= f64::from(i16::MAX);
        if !rest_pose_fits {
            return 0;
        }
        let frame_bytes = Self::frame_bytes(plan);
        let pose_bytes = plan.rig.pose_len() * size_of::<f64>();
        // A kept frame saves about as much work as a cached pose, so the smaller of the two gets more of the memory.
        let share = if frame_bytes < pose_bytes { plan.cache_bytes() } else { plan.cache_bytes() / 3 };
        plan.timeline.frame_count().min(share / frame_bytes)
    }

    /// Keeps a frame's positions, if it is one of the last and they fit an i16.
    pub fn offer(&self, frame: usize, Deformed { vectors, .. }: &Deformed<i32>) {
        let Some(place) = self.place_of(frame) else { return };
        if ALL_AXES.into_iter().all(|axis| vectors.fits_i16(axis)) {
            place.get_or_init(|| [0, 1, 2].map(|axis| vectors.axis(axis).iter().map(|&value| value as i16).collect()));
        }
    }

    /// One axis of a frame, by slot, if that frame was kept.
    pub fn axis(&self, frame: usize, axis: usize) -> Option<&[i16]> {
        Some(&self.place_of(frame)?.get()?[axis])
    }

    fn place_of(&self, frame: usize) -> Option<&OnceLock<Axes>> {
        self.frames.get(frame.checked_sub(self.first_frame)?)
    }
}
