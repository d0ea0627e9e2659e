//! Writes the JSON form.

use serde_json::Value;

use crate::j3d::json::JsonWriter;
use crate::j3d::tabled::{Record, TabledAnimation};
use crate::j3d::track::{Encoding, Key, Track};
use crate::math::without_negative_zero;

/// Angles have four decimals, which is far finer than a step.
const ANGLE_PRECISION: f64 = 1e4;

/// Numbers are rounded to `ndigits` decimals if that is given.
pub fn write(animation: &TabledAnimation, ndigits: Option<usize>) -> String {
    let mut json = JsonWriter::new(ndigits);
    json.begin_object();
    json.key("type").string(animation.table.animation_type.name());
    json.key("loop_mode").integer(animation.loop_mode);
    if animation.table.has_angle_scale() {
        json.key("angle_scale").integer(animation.angle_scale);
    }
    json.key("duration").integer(animation.duration);
    for (list_index, list) in animation.table.lists.iter().enumerate() {
        json.blank_line();
        json.key(list.key).begin_list();
        for record in animation.list(list_index) {
            write_record(json.item(), record, animation.angle_scale);
        }
        json.end_list();
    }
    if let Some(sound) = &animation.sound {
        json.key("sound").string(&hex::encode(sound.bytes()));
    }
    write_layout(&mut json, animation);
    json.end_object();
    json.finish()
}

/// Each member on one line, since nobody needs to read them. An empty layout is left out.
fn write_layout(json: &mut JsonWriter, animation: &TabledAnimation) {
    let Ok(Value::Object(members)) = serde_json::to_value(&animation.layout) else { return };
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

/// The members that say what a record drives.
pub fn write_target(json: &mut JsonWriter, record: &Record) {
    let Some(material) = &record.material else {
        return json.key("index").integer(record.index);
    };
    json.key("material_name").string(&material.name);
    if let Some(selector) = record.list.selector() {
        json.key(selector.key).integer(material.selector);
    }
}

fn write_record(json: &mut JsonWriter, record: &Record, angle_scale: i8) {
    json.begin_object();
    write_target(json, record);
    if let Some(material) = &record.material {
        if let Some(bytes) = &material.name_bytes {
            json.key("material_name_bytes").string(&hex::encode(bytes));
        }
        if let Some(id) = material.id {
            json.key("material_id").integer(id);
        }
    }
    for (channel, track) in record.channels() {
        write_track(json.key(channel.name), track, channel.quantity.encoding(angle_scale));
    }
    json.end_object();
}

/// A key has as many numbers as the file stores, so its length also keeps the track's tangent type.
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
