//! Writes the JSON form.

use serde_json::{Value, json};

use super::writer::JsonWriter;
use crate::j3d::animation::table::Dialect;
use crate::j3d::animation::{AnimationFile, Layout, Material, Record};
use crate::j3d::track::{Encoding, Key, Track};
use crate::math::without_negative_zero;

/// Angles have four decimals, which is far finer than a step.
const ANGLE_PRECISION: f64 = 1e4;

impl AnimationFile {
    /// The JSON form, with numbers rounded to `ndigits` decimals if that is given.
    pub fn to_json(&self, ndigits: Option<usize>) -> String {
        let dialect = self.table.dialect;
        let mut json = JsonWriter::new(ndigits);
        json.begin_object();
        if dialect == Dialect::Framekiln {
            json.key("type").string(self.animation_type().name());
        }
        json.key("loop_mode").integer(self.loop_mode);
        if self.table.has_angle_scale() {
            json.key("angle_scale").integer(self.angle_scale);
        }
        json.key("duration").integer(self.duration);
        if dialect == Dialect::BtkConv {
            json.key("unknown").string(&format!("{:#x}", self.matrix_mode));
            write_btk_layout(&mut json, &self.layout);
        }
        for list_index in (0..self.table.lists.len()).filter(|&list_index| !self.omits_list(list_index)) {
            json.blank_line();
            json.key(self.table.lists[list_index].key).begin_list();
            for record in self.list(list_index) {
                match dialect {
                    Dialect::Framekiln => write_record(json.item(), record, self.angle_scale),
                    Dialect::BtkConv => write_btk_record(json.item(), record, self.angle_scale),
                }
            }
            json.end_list();
        }
        if let Some(sound) = &self.sound {
            json.key("sound").string(&hex::encode(sound.bytes()));
        }
        if dialect == Dialect::Framekiln {
            write_layout(&mut json, &self.layout);
        }
        json.end_object();
        json.finish()
    }
}

/// Writes `layout` and `padding`. btk-conv lacks these keys, so they appear only where a file needs them.
fn write_btk_layout(json: &mut JsonWriter, layout: &Layout) {
    let Some(padding) = &layout.after_end_marker else { return };
    json.key("layout").string("nintendo");
    if !padding.is_empty() {
        json.key("padding").string(&hex::encode(padding));
    }
}

/// Writes each member of the layout on one line, since nobody needs to read them. Defaults are left out.
fn write_layout(json: &mut JsonWriter, layout: &Layout) {
    let Value::Object(mut members) = json!(layout) else { return };
    let defaults = json!(Layout::default());
    members.retain(|key, value| *value != defaults[key]);
    if members.is_empty() {
        return;
    }
    json.blank_line();
    json.key("layout").begin_object();
    for (key, value) in &members {
        json.key(key).compact(value);
    }
    json.end_object();
}

/// Writes the members that say what a record drives.
pub fn write_target(json: &mut JsonWriter, record: &Record) {
    let Some(material) = &record.material else {
        return json.key("index").integer(record.index);
    };
    json.key("material_name").string(&material.name);
    if let Some(selector) = record.list.selector() {
        json.key(selector.key).integer(material.selector);
    }
}

/// Writes the members that only keep the bytes of a material's name and id, where a file needs them.
fn write_stored_material(json: &mut JsonWriter, material: &Material) {
    if let Some(bytes) = &material.name_bytes {
        json.key("material_name_bytes").string(&hex::encode(bytes));
    }
    if let Some(id) = material.id {
        json.key("material_id").integer(id);
    }
}

fn write_btk_record(json: &mut JsonWriter, record: &Record, angle_scale: i8) {
    json.begin_object();
    if let Some(material) = &record.material {
        json.key("material_name").string(&material.name);
        write_stored_material(json, material);
        json.key("material_texture_index").integer(material.selector);
        json.key("center").row(material.center.into_iter().flatten().map(f64::from), JsonWriter::float);
    }
    if record.tracks.iter().any(|track| track.single_tangent) {
        let tracks = record.named_tracks().filter(|(_, track)| track.single_tangent);
        json.key("single_tangent").row(tracks.map(|(name, _)| name), JsonWriter::string);
    }
    json.blank_line();
    for (channel, track) in record.channels() {
        let write_number = match channel.quantity.encoding(angle_scale) {
            // btk-conv cuts the fraction off a rotation's steps, so only the exact angle survives there.
            Encoding::Angle { .. } => JsonWriter::double,
            _ => JsonWriter::float,
        };
        json.key(channel.name).begin_list();
        for key in &track.keys {
            json.item().row(key.numbers(), write_number);
        }
        json.end_list();
    }
    json.end_object();
}

fn write_record(json: &mut JsonWriter, record: &Record, angle_scale: i8) {
    json.begin_object();
    write_target(json, record);
    if let Some(material) = &record.material {
        write_stored_material(json, material);
    }
    for (channel, track) in record.channels() {
        write_track(json.key(channel.name), track, channel.quantity.encoding(angle_scale));
    }
    json.end_object();
}

/// Writes a track. A key has as many numbers as the file stores, so its length also keeps the track's tangent type.
fn write_track(json: &mut JsonWriter, track: &Track, encoding: Encoding) {
    if let [Key { frame: 0.0, value, .. }] = track.keys[..] {
        return write_number(json, value, encoding);
    }
    let length = match encoding {
        Encoding::Steps { .. } => 2,
        _ if track.has_single_tangents() => 3,
        _ => 4,
    };
    json.begin_list();
    for key in &track.keys {
        json.item().row(key.numbers().into_iter().take(length), |json, number| write_number(json, number, encoding));
    }
    json.end_list();
}

pub fn write_number(json: &mut JsonWriter, number: f64, encoding: Encoding) {
    match encoding {
        Encoding::Float => json.float(number),
        Encoding::Angle { .. } if number.fract() == 0.0 && number.abs() <= i32::MAX.into() => {
            json.integer(number as i32)
        }
        // Only an angle scale that no game plays has such small steps.
        Encoding::Angle { step } if step * ANGLE_PRECISION < 10.0 => json.double(number),
        Encoding::Angle { .. } => {
            json.double(without_negative_zero((number * ANGLE_PRECISION).round() / ANGLE_PRECISION))
        }
        Encoding::Whole | Encoding::Steps { .. } => json.integer(number as i32),
    }
}
