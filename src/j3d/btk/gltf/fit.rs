//! Fits a run of samples, one a frame, with few cubic Hermite keys.

use glam::{DMat2, DVec2};

use crate::btk::Key;
use crate::math::hermite;

pub struct Fit<'a> {
    /// One or more curves that share their key frames, each with a sample for every frame.
    pub samples: &'a [Vec<f64>],
    pub tolerance: f64,
    /// As a BTK's rotation: values and tangents are whole numbers, and playing cuts the fraction off.
    pub whole: bool,
}

impl Fit<'_> {
    /// The keys of each curve. The first and last frames get one, and so does each of `kept_frames` between them.
    pub fn keys(&self, kept_frames: impl Iterator<Item = f64>) -> Vec<Vec<Key>> {
        let last = self.samples[0].len() - 1;
        let mut stops: Vec<_> = kept_frames.map(|frame| (frame.round() as usize).min(last)).chain([last]).collect();
        stops.sort_unstable();
        let mut curves: Vec<_> =
            self.samples.iter().map(|samples| vec![Key::new(0.0, self.stored(samples[0]), 0.0)]).collect();
        let mut from = 0;
        for stop in stops {
            while from < stop {
                let to = self.farthest(from, stop);
                for (keys, samples) in curves.iter_mut().zip(self.samples) {
                    let [leaving, arriving] = self.tangents(&samples[from..=to]).unwrap_or_default();
                    let previous = keys.len() - 1;
                    keys[previous].tangent_out = leaving;
                    keys.push(Key::new(to as f64, self.stored(samples[to]), arriving));
                }
                from = to;
            }
        }
        curves.iter_mut().for_each(|keys| keys[0].tangent_in = keys[0].tangent_out);
        curves
    }

    fn stored(&self, number: f64) -> f64 {
        (if self.whole { number.round() } else { f64::from(number as f32) }) + 0.0
    }

    /// How far one segment reaches: by doubling, then halving, so that a long curve takes n log n.
    fn farthest(&self, from: usize, stop: usize) -> usize {
        let fits = |to: usize| self.samples.iter().all(|samples| self.tangents(&samples[from..=to]).is_some());
        let (mut good, mut bad) = (from + 1, stop + 1);
        while good + 1 < bad {
            let next = if bad > stop { (2 * good - from).min(stop) } else { good.midpoint(bad) };
            if fits(next) { good = next } else { bad = next }
        }
        good
    }

    /// Tangents that carry one segment through `samples`: a straight line's if they do, else the best by least squares.
    fn tangents(&self, samples: &[f64]) -> Option<[f64; 2]> {
        let (ends, span) =
            ([samples[0], samples[samples.len() - 1]].map(|end| self.stored(end)), (samples.len() - 1) as f64);
        let between = || {
            samples
                .iter()
                .enumerate()
                .skip(1)
                .take(samples.len() - 2)
                .map(|(frame, &sample)| (frame as f64 / span, sample))
        };
        let checked = |tangents: [f64; 2]| {
            let tangents = tangents.map(|tangent| self.stored(tangent));
            let played = |t| {
                if self.whole { hermite(ends, tangents, span, t).trunc() } else { hermite(ends, tangents, span, t) }
            };
            between().all(|(t, sample)| (played(t) - sample).abs() <= self.tolerance).then_some(tangents)
        };
        checked([(ends[1] - ends[0]) / span; 2]).or_else(|| {
            let (mut normal, mut target) = (DMat2::ZERO, DVec2::ZERO);
            for (t, sample) in between() {
                let pull = DVec2::from([[1.0, 0.0], [0.0, 1.0]].map(|unit| hermite([0.0; 2], unit, span, t)));
                normal += DMat2::from_cols(pull * pull.x, pull * pull.y);
                target += pull * (sample - hermite(ends, [0.0; 2], span, t));
            }
            // With one sample between the ends there is no single answer, and with two any jump would fit.
            (span >= 4.0).then(|| checked((normal.inverse() * target).to_array()))?
        })
    }
}
