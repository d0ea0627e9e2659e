//! `format=frames`: each played track sampled at every frame.

use std::io::{self, Write};

use glam::DVec2;

use super::write::{write_number, write_target};
use super::writer::JsonWriter;
use crate::j3d::animation::table::{Channel, Dialect};
use crate::j3d::animation::{AnimationFile, Record};
use crate::j3d::track::Track;
use crate::j3d::uv_matrix::{self, MatrixFormula};
use crate::math::without_negative_zero;

/// The average text of one track at one frame, with its punctuation.
const BYTES_PER_NUMBER: u64 = 8;
/// A track's key and its share of the record take about as much text as this many frames.
const TRACK_OVERHEAD_FRAMES: u64 = 6;
/// The average text of a texture matrix at one frame: five tracks and a matrix of six numbers.
const BYTES_PER_MATRIX: u64 = 110;
/// A texture matrix's name and keys take about as much text as this many frames.
const MATRIX_OVERHEAD_FRAMES: u64 = 2;

impl AnimationFile {
    /// About how many bytes [`AnimationFile::write_frames`] writes.
    pub fn frames_size(&self) -> u64 {
        let frame_count = u64::from(self.duration) + 1;
        let record_size = |record: &Record| match self.table.dialect {
            Dialect::Framekiln => record.tracks.len() as u64 * (frame_count + TRACK_OVERHEAD_FRAMES) * BYTES_PER_NUMBER,
            Dialect::BtkConv => (frame_count + MATRIX_OVERHEAD_FRAMES) * BYTES_PER_MATRIX,
        };
        self.played_records().map(record_size).sum()
    }

    /// Writes the value of every played track at every frame. It holds the samples of one record at most.
    pub fn write_frames(&self, ndigits: Option<usize>, sink: &mut dyn Write) -> io::Result<()> {
        let mut json = JsonWriter::new(ndigits);
        json.begin_object();
        if self.table.dialect == Dialect::Framekiln {
            json.key("type").string(self.animation_type().name());
            json.key("format").string("frames");
        }
        json.key("loop_mode").integer(self.loop_mode);
        json.key("duration").integer(self.duration);
        for (list_index, list) in self.table.lists.iter().enumerate().filter(|(_, list)| list.is_played) {
            json.key(list.key).begin_list();
            for record in self.list(list_index) {
                json.item().begin_object();
                write_target(&mut json, record);
                match record.material.as_ref().and_then(|material| material.center) {
                    Some(center) => self.write_texture_matrix(&mut json, record, center),
                    None => self.write_tracks(&mut json, record, sink)?,
                }
                json.end_object();
                json.drain_to(sink)?;
            }
            json.end_list();
        }
        json.end_object();
        sink.write_all(json.finish().as_bytes())
    }

    /// The track's value as games compute it, at each frame from 0 to the duration.
    fn samples(&self, channel: &Channel, track: &Track) -> impl Iterator<Item = f64> {
        (0..=self.duration).map(move |frame| channel.quantity.played(track, self.angle_scale, frame.into()))
    }

    fn write_tracks(&self, json: &mut JsonWriter, record: &Record, sink: &mut dyn Write) -> io::Result<()> {
        for (channel, track) in record.channels() {
            let encoding = channel.quantity.encoding(self.angle_scale);
            let write = |json: &mut JsonWriter, value| write_number(json, without_negative_zero(value), encoding);
            json.key(channel.name).row(self.samples(channel, track), write);
            json.drain_to(sink)?;
        }
        Ok(())
    }

    /// Writes the five played tracks of a texture matrix, and the matrix that they give at each frame.
    fn write_texture_matrix(&self, json: &mut JsonWriter, record: &Record, center: [f32; 3]) {
        let write_float = |json: &mut JsonWriter, number| json.float(without_negative_zero(number));
        let mut played: [Vec<f64>; 5] = Default::default();
        for ((channel, track), samples) in record.channels().filter(|(channel, _)| channel.is_played).zip(&mut played) {
            samples.extend(self.samples(channel, track));
            json.key(channel.name).row(samples.iter().copied(), write_float);
        }

        let [scale_u, scale_v, degrees, translation_u, translation_v] = played;
        let formula = MatrixFormula::new(self.matrix_mode, center);
        json.key("matrices").begin_list();
        for frame in 0..=usize::from(self.duration) {
            let scale = DVec2::new(scale_u[frame], scale_v[frame]);
            let translation = DVec2::new(translation_u[frame], translation_v[frame]);
            let matrix = formula.matrix(scale, degrees[frame].to_radians(), translation);
            json.item().row(uv_matrix::rows(matrix), write_float);
        }
        json.end_list();
    }
}
