//! Refuses an animation whose coordinates a format's numbers cannot hold.

use crate::bake::{Baked, Bounds, LARGEST_FLOAT, measure};
use crate::{Budget, Error, ErrorCode, Result};

/// Refuses positions that do not fit signed integers of `bits`. With `wants_bounds`, returns each clip's exact bounds.
pub fn check_integers(
    baked: &Baked,
    scale: f64,
    bits: u32,
    wants_bounds: bool,
    budget: &Budget,
) -> Result<Option<Vec<Bounds>>> {
    if baked.extremes.farthest_travel * scale > i32::MAX.into() {
        let refusal = Error::new(ErrorCode::DoesNotFit, "the root motion does not fit an i32; lower the `scale`");
        return Err(refusal.at(baked.plan.timeline.describe(baked.extremes.farthest_frame)));
    }
    let largest = f64::from(i32::MAX >> (i32::BITS - bits));
    if !wants_bounds && baked.extremes.loose_reach * scale <= largest {
        return Ok(None);
    }
    let by_clip = measure::position_bounds(baked, scale, budget)?;
    let Bounds { min, max } = Bounds::around(&by_clip);
    if max.max_element().round_ties_even() <= largest && min.min_element().round_ties_even() >= -largest - 1.0 {
        return Ok(wants_bounds.then_some(by_clip));
    }
    let (name, reach) = farthest_clip(baked, &by_clip);
    let fitting = round_down(scale * largest / reach);
    let wider = if bits < i32::BITS { ", or set `bits` to 32" } else { "" };
    let cause = format!(
        "a position in {name:?} reaches {reach:.0}, which does not fit an i{bits}; \
         the largest `scale` that fits is {fitting}{wider}"
    );
    Err(Error::new(ErrorCode::DoesNotFit, cause))
}

/// Refuses positions that do not fit an f32, in the frames or in the rest pose.
pub fn check_floats(baked: &Baked, scale: f64, budget: &Budget) -> Result<()> {
    let rest_fits = baked.plan.bounds.reach() * scale <= LARGEST_FLOAT;
    if rest_fits && baked.extremes.loose_reach * scale <= LARGEST_FLOAT {
        return Ok(());
    }
    let by_clip = measure::position_bounds(baked, scale, budget)?;
    let (name, reach) = farthest_clip(baked, &by_clip);
    if rest_fits && reach <= LARGEST_FLOAT {
        return Ok(());
    }
    Err(Error::new(ErrorCode::DoesNotFit, format_args!("a position in {name:?} does not fit a float")))
}

/// The name of the clip that has the largest coordinate, and that coordinate.
fn farthest_clip<'a>(baked: &'a Baked, by_clip: &[Bounds]) -> (&'a str, f64) {
    let reaches = baked.plan.timeline.clips.iter().zip(by_clip).map(|(clip, bounds)| (&*clip.name, bounds.reach()));
    reaches.max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
}

/// Rounds down to five significant digits.
fn round_down(value: f64) -> f32 {
    let unit = libm::exp10(libm::log10(value).floor() - 4.0);
    ((value / unit).floor() * unit) as f32
}
