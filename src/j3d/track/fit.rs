//! Fits samples, one a frame, with few cubic Hermite keys.

use glam::{DMat2, DVec2};

use super::{Key, is_i16};
use crate::math::{hermite, nearest_f32, nearest_whole, without_negative_zero};

/// The fewest frames over which tangents are solved for. With one sample between the ends there is no single answer,
/// and with two any jump would fit.
const SHORTEST_CURVED_SPAN: f64 = 4.0;

/// How the values and tangents of the keys will be stored.
#[derive(Clone, Copy)]
pub enum Precision {
    F32,
    /// As i16s, like a rotation or a colour. Playing cuts the fraction off.
    Whole,
}

impl Precision {
    fn stored(self, number: f64) -> f64 {
        match self {
            Self::F32 => without_negative_zero(nearest_f32(number)),
            Self::Whole => nearest_whole(number),
        }
    }

    fn can_store(self, number: f64) -> bool {
        match self {
            Self::F32 => true,
            Self::Whole => is_i16(number),
        }
    }

    fn played(self, value: f64) -> f64 {
        match self {
            Self::F32 => value,
            Self::Whole => value.trunc(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Fit {
    /// The most by which a curve may miss a sample between two keys.
    pub tolerance: f64,
    pub precision: Precision,
}

impl Fit {
    /// The keys of one or more curves that share their key frames. Each of `curves` has a sample for every frame.
    ///
    /// The first and last frames get a key, and so does each of `required_frames` between them.
    pub fn keys(self, curves: &[Vec<f64>], required_frames: impl IntoIterator<Item = f64>) -> Vec<Vec<Key>> {
        let last_frame = curves[0].len() - 1;
        let mut stops = vec![last_frame];
        stops.extend(required_frames.into_iter().map(|frame| (frame.round() as usize).min(last_frame)));
        stops.sort_unstable();

        let mut key_frames = vec![0];
        let mut from = 0;
        for stop in stops {
            while from < stop {
                from = self.segment_end(curves, from, stop);
                key_frames.push(from);
            }
        }
        curves.iter().map(|samples| self.keys_at(samples, &key_frames)).collect()
    }

    /// How far one segment reaches, up to `stop`. It doubles and then bisects, so that a long curve takes n log n.
    fn segment_end(self, curves: &[Vec<f64>], from: usize, stop: usize) -> usize {
        let mut reached = from + 1;
        let mut too_far = stop + 1;
        while reached + 1 < too_far {
            let is_doubling = too_far > stop;
            let to = if is_doubling { (from + 2 * (reached - from)).min(stop) } else { reached.midpoint(too_far) };
            if curves.iter().all(|samples| self.tangents(&samples[from..=to]).is_some()) {
                reached = to;
            } else {
                too_far = to;
            }
        }
        reached
    }

    fn keys_at(self, samples: &[f64], key_frames: &[usize]) -> Vec<Key> {
        let level_key = |&frame: &usize| Key::new(frame as f64, self.precision.stored(samples[frame]), 0.0);
        let mut keys: Vec<Key> = key_frames.iter().map(level_key).collect();
        for (index, &[from, to]) in key_frames.array_windows().enumerate() {
            let [leaving, arriving] = self.tangents(&samples[from..=to]).unwrap_or_default();
            keys[index].tangent_out = leaving;
            keys[index + 1] = Key::new(to as f64, keys[index + 1].value, arriving);
        }
        keys[0].tangent_in = keys[0].tangent_out;
        keys
    }

    /// The leaving and arriving tangents of one segment through two or more samples, if any are within the tolerance.
    fn tangents(self, samples: &[f64]) -> Option<[f64; 2]> {
        let segment = SampledSegment::new(samples, self.precision);
        if let Some(straight) = self.accept(&segment, segment.straight_tangents()) {
            return Some(straight);
        }
        if segment.span < SHORTEST_CURVED_SPAN {
            return None;
        }
        self.accept(&segment, segment.least_squares_tangents())
    }

    /// The tangents as they are stored, if the curve is then within the tolerance.
    fn accept(self, segment: &SampledSegment, tangents: [f64; 2]) -> Option<[f64; 2]> {
        let tangents = tangents.map(|tangent| self.precision.stored(tangent));
        let fits = segment.inner_samples().all(|(t, sample)| {
            let played = self.precision.played(hermite(segment.ends, tangents, segment.span, t));
            (played - sample).abs() <= self.tolerance
        });
        let can_store = tangents.iter().all(|&tangent| self.precision.can_store(tangent));
        (fits && can_store).then_some(tangents)
    }
}

/// The samples from one key to the next.
struct SampledSegment<'a> {
    /// The two keys' values, as they are stored.
    ends: [f64; 2],
    /// The samples between the two keys.
    inner: &'a [f64],
    /// The distance between the two keys, in frames.
    span: f64,
}

impl<'a> SampledSegment<'a> {
    fn new(samples: &'a [f64], precision: Precision) -> Self {
        let last = samples.len() - 1;
        let ends = [precision.stored(samples[0]), precision.stored(samples[last])];
        Self { ends, inner: &samples[1..last], span: last as f64 }
    }

    /// Each sample between the ends, with its position from 0 to 1.
    fn inner_samples(&self) -> impl Iterator<Item = (f64, f64)> {
        self.inner.iter().enumerate().map(|(index, &sample)| ((index + 1) as f64 / self.span, sample))
    }

    fn straight_tangents(&self) -> [f64; 2] {
        let [from, to] = self.ends;
        [(to - from) / self.span; 2]
    }

    /// The curve is linear in its two tangents, so the best ones solve a 2 × 2 system, the normal equations.
    fn least_squares_tangents(&self) -> [f64; 2] {
        let mut normal_matrix = DMat2::ZERO;
        let mut right_side = DVec2::ZERO;
        for (t, sample) in self.inner_samples() {
            let leaving_weight = hermite([0.0; 2], [1.0, 0.0], self.span, t);
            let arriving_weight = hermite([0.0; 2], [0.0, 1.0], self.span, t);
            let weights = DVec2::new(leaving_weight, arriving_weight);
            let residual = sample - hermite(self.ends, [0.0; 2], self.span, t);
            normal_matrix += DMat2::from_cols(weights * weights.x, weights * weights.y);
            right_side += weights * residual;
        }
        (normal_matrix.inverse() * right_side).to_array()
    }
}
