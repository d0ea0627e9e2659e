//! From the JSON to an animation with every default filled in and every number as it will be stored.

use std::fmt::Display;

use serde::de::IgnoredAny;

use super::btk_conv::{self, Center, MatrixMode};
use super::members::Members;
use super::steps::JsonSteps;
use super::track::JsonTrack;
use super::{Hex, Whole};
use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::animation::check::stored_angles;
use crate::j3d::animation::sound::Sound;
use crate::j3d::animation::table::{Channel, Dialect, List, Table, Target};
use crate::j3d::animation::{AnimationFile, DEFAULT_BTK_ANGLE_SCALE, Layout, Material, Record, table_of};
use crate::j3d::track::Track;
use crate::j3d::uv_matrix::{DEFAULT_CENTER, DEFAULT_MATRIX_MODE};
use crate::j3d::{DEFAULT_LOOP_MODE, Place, angle};
use crate::json::ParsedCost;
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Error, ErrorCode, Result, Warning, WarningCode, input};

/// What a record and a key cost in memory, both as parsed and as converted.
const COST: ParsedCost = ParsedCost { per_object: 2048, per_list: 256, per_value: 32, per_byte: 3 };

/// The curve of each of a record's channels, as it was written. `None` for a track that is stepped or left out.
type Curves = Vec<Option<JsonTrack>>;

impl AnimationFile {
    /// Reads the JSON form, in UTF-8 or UTF-16. The warnings are about keys that mean nothing.
    ///
    /// What the result holds is added to `memory`.
    pub fn from_json(
        animation_type: AnimationType,
        bytes: &[u8],
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<(Self, Vec<Warning>)> {
        budget.check_cancelled()?;
        COST.reserve(bytes, memory)?;
        let table = table_of(animation_type);
        let text = input::text(bytes);
        let mut warnings = Warnings::default();
        let (mut animation, curves) = read_document(table, parse(table, &text)?, &mut warnings)?;
        // Rounding adds keys. This check comes first, so that a refusal gives a key's place as it was written.
        animation.check()?;

        for (record, curves) in animation.records.iter_mut().zip(&curves) {
            for ((channel, track), curve) in record.list.channels.iter().zip(&mut record.tracks).zip(curves) {
                match curve {
                    Some(curve) => {
                        track.keys = curve.stored_keys(channel.quantity.encoding(animation.angle_scale), memory)?
                    }
                    // A stepped track will be stored with a value for each frame.
                    None => memory.add(track.last_frame() as usize, size_of::<f32>(), "the frames")?,
                }
            }
        }
        animation.check()?;
        Ok((animation, warnings.finish()))
    }
}

fn parse<'a>(table: &Table, text: &'a str) -> Result<Members<'a>> {
    let parsed = Members::parse(text, table.lists);
    if parsed.is_err() && table.dialect == Dialect::Framekiln {
        // Sampled frames fail at their first track, but the user needs to hear what kind of file it is.
        check_kind(table, &mut Members::parse(text, &[])?)?;
    }
    parsed
}

/// The file with its numbers as they were written, and each record's curves.
fn read_document(
    table: &'static Table,
    mut members: Members,
    warnings: &mut Warnings,
) -> Result<(AnimationFile, Vec<Curves>)> {
    let is_btk = table.dialect == Dialect::BtkConv;
    let has_unknown_type = is_btk && btk_conv::take_unknown_type(&mut members)?;
    if !is_btk {
        check_kind(table, &mut members)?;
    }
    let loop_mode: Option<Whole<u8>> = members.take("loop_mode")?;
    let duration: Option<Whole<u16>> = members.take("duration")?;
    let angle_scale: Option<Whole<i8>> = if table.has_angle_scale() { members.take("angle_scale")? } else { None };
    let matrix_mode: Option<MatrixMode> = if is_btk { members.take("unknown")? } else { None };
    let lists = table.lists.iter().map(|list| members.take_records(list)).collect::<Result<Vec<_>>>()?;
    let sound: Option<Hex> = if table.has_sound { members.take("sound")? } else { None };
    let layout = if is_btk { btk_conv::take_layout(&mut members)? } else { take_layout(&mut members)? };
    members.finish(warnings)?;
    if has_unknown_type {
        warnings.add(WarningCode::UnknownKey, "type: this is no type of animation, and is ignored");
    }

    let played_list = table.lists.iter().zip(&lists).find(|(list, records)| list.is_played && records.is_some());
    required(played_list, table.lists[0].key)?;
    let duration = required(duration, "duration")?;
    let mut records = Vec::new();
    let mut curves = Vec::new();
    for (list_index, objects) in lists.into_iter().enumerate() {
        for (index, members) in objects.into_iter().flatten().enumerate() {
            let (record, record_curves) = read_record(members, table, list_index, index, warnings)?;
            records.push(record);
            curves.push(record_curves);
        }
    }
    let least_scale = if is_btk { DEFAULT_BTK_ANGLE_SCALE } else { 0 };
    // If no scale fits, the check refuses the angle that is past the largest.
    let fitting_scale = || angle::fitting_scale(stored_angles(&records), least_scale).unwrap_or(i8::MAX);
    let animation = AnimationFile {
        table,
        loop_mode: loop_mode.map_or(DEFAULT_LOOP_MODE, |mode| mode.0),
        duration: duration.0,
        angle_scale: angle_scale.map_or_else(fitting_scale, |given| given.0),
        matrix_mode: matrix_mode.map_or(DEFAULT_MATRIX_MODE, |mode| mode.0),
        records,
        sound: sound.map(|hex| Sound::new(hex.0)).transpose().at("sound")?,
        layout,
    };
    Ok((animation, curves))
}

/// Takes the members that say what kind of file this is, and refuses any kind but the JSON of `table`'s type.
fn check_kind(table: &Table, members: &mut Members) -> Result<()> {
    members.take::<IgnoredAny>("$schema")?;
    let name = table.animation_type.name();
    // Without a `type` that is known, the table was chosen by the file's lists.
    if let Some(given) = members.take::<String>("type")?.filter(|given| !given.eq_ignore_ascii_case(name)) {
        return Err(Error::broken(format_args!("it is {given:?}, but the lists are those of {name:?}")).at("type"));
    }
    if members.take::<String>("format")?.is_some_and(|format| format == "frames") {
        return Err(Error::broken("these are sampled frames, which cannot be converted back"));
    }
    if AnimationType::BARK_CONV_LISTS.iter().any(|list| members.has(list)) {
        let refusal = Error::new(ErrorCode::UnsupportedKind, "this is bark-conv's JSON of a BRK, which is not read");
        return Err(refusal.with_hint("convert the .brk itself, which bark-conv can write from this file"));
    }
    Ok(())
}

fn take_layout(members: &mut Members) -> Result<Layout> {
    let layout = members.take("layout").map_err(|error| error.with_hint("`layout` can be deleted"))?;
    Ok(layout.unwrap_or_default())
}

/// The value of a key that has no default.
///
/// Such a key is taken as optional, so that a misspelling of it is reported as that, and not as its absence.
fn required<T>(value: Option<T>, place: impl Display) -> Result<T> {
    value.ok_or_else(|| Error::broken("it is missing, and has no default").at(place))
}

fn read_record(
    members: Members,
    table: &'static Table,
    list_index: usize,
    index: usize,
    warnings: &mut Warnings,
) -> Result<(Record, Curves)> {
    let list = &table.lists[list_index];
    let place = Place { list: list.key, index };
    let mut members = members.within(place);
    let material = match list.target {
        Target::Material(_) | Target::TextureMatrix => Some(take_material(&mut members, list)?),
        Target::Joint | Target::Shape => {
            check_index(members.take("index")?, place, table.record_noun)?;
            None
        }
    };
    let is_btk = table.dialect == Dialect::BtkConv;
    let single_tangent: Option<Vec<String>> = if is_btk { members.take("single_tangent")? } else { None };
    let mut given_tracks = Vec::with_capacity(list.channels.len());
    let mut curves = Vec::with_capacity(list.channels.len());
    for channel in list.channels {
        let (track, curve) = take_track(&mut members, channel)?;
        given_tracks.push(track);
        curves.push(curve);
    }
    members.finish(warnings)?;

    let material = material.map(|material| required(material, format_args!("{place}.material_name"))).transpose()?;
    let mut tracks = Vec::with_capacity(list.channels.len());
    for (channel, given) in list.channels.iter().zip(given_tracks) {
        let track = given.or_else(|| channel.default.map(Track::constant));
        tracks.push(required(track, format_args!("{place}.{}", channel.name))?);
    }
    if is_btk {
        btk_conv::set_single_tangents(&mut tracks, &single_tangent.unwrap_or_default(), list, place)?;
    }
    Ok((Record { list_index, list, index, material, tracks }, curves))
}

/// Takes a channel's track. For a curve, it also returns the keys as they were written.
fn take_track(members: &mut Members, channel: &Channel) -> Result<(Option<Track>, Option<JsonTrack>)> {
    if channel.quantity.is_stepped() {
        let steps: Option<JsonSteps> = members.take(channel.name)?;
        return Ok((steps.map(|steps| steps.0), None));
    }
    let curve = members.take_curve(channel)?;
    let track = curve.as_ref().map(|curve| Track { keys: curve.keys(), single_tangent: curve.has_single_tangents() });
    Ok((track, curve))
}

/// `index` is there for people to find their way. A wrong one shows that a record was lost or moved.
fn check_index(given: Option<Whole<u16>>, place: Place, noun: &str) -> Result<()> {
    let Some(Whole(given)) = given.filter(|given| usize::from(given.0) != place.index) else { return Ok(()) };
    let position = place.index;
    let cause = format!(
        "it is {given}, but by its position this drives {noun} {position}; list every {noun} in order, or remove `index`"
    );
    Err(Error::broken(cause).at(format_args!("{place}.index")))
}

/// Takes a record's members about its material. `None` if the material's name is left out.
fn take_material(members: &mut Members, list: &List) -> Result<Option<Material>> {
    const NAME_BYTES: &str = "material_name_bytes";
    let is_matrix = matches!(list.target, Target::TextureMatrix);
    let name: Option<String> = members.take("material_name")?;
    // A BTK's JSON may have a user's own key, such as `material_name_jp`, that is near to this one.
    let name_bytes: Option<Hex> = if is_matrix { members.take_exact(NAME_BYTES)? } else { members.take(NAME_BYTES)? };
    let id: Option<Whole<u16>> = members.take("material_id")?;
    let selector: Option<Whole<u8>> = list.selector().map_or(Ok(None), |selector| members.take(selector.key))?;
    let center: Option<Center> = if is_matrix { members.take("center")? } else { None };
    Ok(name.map(|name| Material {
        name,
        name_bytes: name_bytes.map(|hex| hex.0),
        id: id.map(|id| id.0),
        selector: selector.map_or(0, |selector| selector.0),
        center: is_matrix.then(|| center.map_or(DEFAULT_CENTER, |center| center.0)),
    }))
}
