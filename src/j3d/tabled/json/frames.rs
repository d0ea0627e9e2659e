//! `format=frames`: each track sampled at every frame.

use std::io::{self, Write};

use super::write::{write_number, write_target};
use crate::j3d::json::JsonWriter;
use crate::j3d::tabled::TabledAnimation;
use crate::math::without_negative_zero;

/// On average, with its punctuation.
const BYTES_PER_NUMBER: u64 = 8;
/// A track's key and its share of the record take about as much text as this many frames.
const OVERHEAD_FRAMES: u64 = 6;

/// About how many bytes [`write_frames`] writes.
pub fn frames_size(animation: &TabledAnimation) -> u64 {
    let track_count: usize = animation.records.iter().map(|record| record.tracks.len()).sum();
    track_count as u64 * (u64::from(animation.duration) + 1 + OVERHEAD_FRAMES) * BYTES_PER_NUMBER
}

pub fn write_frames(animation: &TabledAnimation, ndigits: Option<usize>, sink: &mut dyn Write) -> io::Result<()> {
    let mut json = JsonWriter::new(ndigits);
    json.begin_object();
    json.key("type").string(animation.table.animation_type.name());
    json.key("format").string("frames");
    json.key("loop_mode").integer(animation.loop_mode);
    json.key("duration").integer(animation.duration);
    for (list_index, list) in animation.table.lists.iter().enumerate() {
        json.key(list.key).begin_list();
        for record in animation.list(list_index) {
            json.item().begin_object();
            write_target(&mut json, record);
            for (channel, track) in record.channels() {
                let quantity = channel.quantity;
                let played =
                    |frame: u16| without_negative_zero(quantity.played(track, animation.angle_scale, frame.into()));
                let encoding = quantity.encoding(animation.angle_scale);
                let values = (0..=animation.duration).map(played);
                json.key(channel.name).row(values, |json, value| write_number(json, value, encoding));
                json.drain_to(sink)?;
            }
            json.end_object();
        }
        json.end_list();
    }
    json.end_object();
    sink.write_all(json.finish().as_bytes())
}
