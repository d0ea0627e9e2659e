//! Writes the JSON in btk-conv's layout: one key a line.

use crate::btk::{Animation, Btk, Layout, Motion, Track};

/// More decimals than this change no double that a BTK can give.
const MOST_DIGITS: usize = 200;
/// The one f32 whose shortest text, read as a double and then narrowed as Python and JavaScript do, gives its neighbour.
const DOUBLE_ROUNDING_TRAP: f32 = 7.038531e-26;

/// Appends numbers, rounded to some decimals if that was asked for.
#[derive(Clone, Copy)]
pub(super) struct Numbers(pub Option<usize>);

impl Numbers {
    fn rounded(self, number: f64) -> f64 {
        self.0.and_then(|digits| format!("{number:.0$}", digits.min(MOST_DIGITS)).parse().ok()).unwrap_or(number)
    }

    /// With all the digits of a double.
    pub fn in_full(self, out: &mut String, number: f64) {
        out.push_str(zmij::Buffer::new().format(self.rounded(number)));
    }

    /// As the shortest text that reads back as the same f32.
    pub fn short(self, out: &mut String, number: f64) {
        match self.rounded(number) as f32 {
            narrow if narrow.is_infinite() || narrow.abs() == DOUBLE_ROUNDING_TRAP => self.in_full(out, number),
            narrow => out.push_str(zmij::Buffer::new().format(narrow)),
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Appends `items` between commas.
pub(super) fn separated<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    comma: &str,
    mut write: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { comma });
        write(out, item);
    }
}

pub fn write(btk: &Btk, ndigits: Option<usize>) -> String {
    let Btk { loop_mode, angle_scale, duration, matrix_mode, .. } = btk;
    let mut out = format!(
        "{{\n    \"loop_mode\": {loop_mode},\n    \"angle_scale\": {angle_scale},\n    \"duration\": {duration},\n    \"unknown\": \"{matrix_mode:#x}\",\n"
    );
    if let Layout::Nintendo { padding } = &btk.layout {
        out += "    \"layout\": \"nintendo\",\n";
        if !padding.is_empty() {
            out += &format!("    \"padding\": \"{}\",\n", hex::encode(padding));
        }
    }
    let sets = btk.sets().into_iter().take(if btk.post_animations.is_empty() { 1 } else { 2 });
    separated(&mut out, sets, ",\n", |out, (name, animations)| {
        *out += &format!("\n    \"{name}\": [");
        separated(out, animations, ",", |out, animation| {
            *out += "\n        {\n";
            write_animation(out, animation, Numbers(ndigits));
            *out += "\n        }";
        });
        *out += "\n    ]";
    });
    out + "\n}\n"
}

fn write_animation(out: &mut String, animation: &Animation, numbers: Numbers) {
    let mut member = |key: &str, value: &dyn std::fmt::Display| *out += &format!("            \"{key}\": {value},\n");
    let mut center = String::new();
    separated(&mut center, animation.center, ", ", |out, number| numbers.short(out, number.into()));
    let single: Vec<_> =
        animation.tracks().filter(|(.., track)| track.single_tangent).map(|(name, ..)| quoted(name)).collect();

    member("material_name", &quoted(&animation.material_name));
    if let Some(bytes) = &animation.material_name_bytes {
        member("material_name_bytes", &quoted(&hex::encode(bytes)));
    }
    if let Some(id) = animation.material_id {
        member("material_id", &id);
    }
    member("material_texture_index", &animation.slot);
    member("center", &format_args!("[{center}]"));
    if !single.is_empty() {
        member("single_tangent", &format_args!("[{}]", single.join(", ")));
    }
    separated(out, animation.tracks(), ",", |out, (name, motion, track)| {
        *out += &format!("\n            \"{name}\": [");
        write_keys(out, track, motion, numbers);
        *out += "\n            ]";
    });
}

fn write_keys(out: &mut String, track: &Track, motion: Motion, numbers: Numbers) {
    // btk-conv cuts the fraction off a rotation's steps, so only the exact angle survives there.
    let write = if motion == Motion::Rotation { Numbers::in_full } else { Numbers::short };
    separated(out, &track.keys, ",", |out, key| {
        *out += "\n                [";
        separated(out, key.numbers(), ", ", |out, number| write(numbers, out, number));
        out.push(']');
    });
}
