//! Writes the JSON form. The keys that btk-conv lacks appear only where a file needs them.

use crate::j3d::btk::{Animation, Btk, Layout, Set};
use crate::j3d::json::JsonWriter;

/// The JSON of a checked [`Btk`], with numbers rounded to `ndigits` decimals if that is given.
pub fn write(btk: &Btk, ndigits: Option<usize>) -> String {
    let mut json = JsonWriter::new(ndigits);
    json.begin_object();
    json.key("loop_mode").integer(btk.loop_mode);
    json.key("angle_scale").integer(btk.angle_scale);
    json.key("duration").integer(btk.duration);
    json.key("unknown").string(&format!("{:#x}", btk.matrix_mode));
    if let Layout::Nintendo { padding } = &btk.layout {
        json.key("layout").string("nintendo");
        if !padding.is_empty() {
            json.key("padding").string(&hex::encode(padding));
        }
    }
    write_set(&mut json, btk.main_set(), btk.angle_scale);
    if !btk.post_animations.is_empty() {
        write_set(&mut json, btk.post_set(), btk.angle_scale);
    }
    json.end_object();
    json.finish()
}

fn write_set(json: &mut JsonWriter, set: Set, angle_scale: i8) {
    json.blank_line();
    json.key(set.name).begin_list();
    for animation in set.animations {
        write_animation(json.item(), animation, angle_scale);
    }
    json.end_list();
}

fn write_animation(json: &mut JsonWriter, animation: &Animation, angle_scale: i8) {
    json.begin_object();
    json.key("material_name").string(&animation.material_name);
    if let Some(bytes) = &animation.material_name_bytes {
        json.key("material_name_bytes").string(&hex::encode(bytes));
    }
    if let Some(id) = animation.material_id {
        json.key("material_id").integer(id);
    }
    json.key("material_texture_index").integer(animation.slot);
    json.key("center").row(animation.center.map(f64::from), JsonWriter::float);
    let single_tangent = single_tangent_names(animation);
    if !single_tangent.is_empty() {
        json.key("single_tangent").row(single_tangent, JsonWriter::string);
    }

    json.blank_line();
    for (channel, track) in animation.tracks() {
        json.key(channel.name).track(track, channel.component.encoding(angle_scale));
    }
    json.end_object();
}

fn single_tangent_names(animation: &Animation) -> Vec<&'static str> {
    let tracks = animation.tracks().filter(|(_, track)| track.single_tangent);
    tracks.map(|(channel, _)| channel.name).collect()
}
