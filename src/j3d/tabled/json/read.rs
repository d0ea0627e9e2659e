//! From the JSON to an animation with every default filled in and every number as it will be stored.

use serde::de::IgnoredAny;

use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::json::{self, Hex, JsonSteps, JsonTrack, Members, Whole, required};
use crate::j3d::tabled::check::rotation_range;
use crate::j3d::tabled::layout::Layout;
use crate::j3d::tabled::sound::Sound;
use crate::j3d::tabled::table::{Channel, List, Table, Target};
use crate::j3d::tabled::{Material, Record, TabledAnimation};
use crate::j3d::track::Track;
use crate::j3d::{Place, playback};
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Error, ErrorCode, Result, Warning, input};

/// A record with its numbers as they were written, and the curves that they came from.
struct WrittenRecord {
    record: Record,
    /// By channel.
    curves: Vec<Option<JsonTrack>>,
}

/// What the result holds is added to `memory`. The warnings are about keys that mean nothing.
pub fn read(
    table: &'static Table,
    bytes: &[u8],
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(TabledAnimation, Vec<Warning>)> {
    json::reserve(bytes, budget, memory)?;
    let text = input::text(bytes);
    let mut warnings = Warnings::default();
    let (mut animation, curves) = read_document(table, crate::json::parse(&text)?, &mut warnings)?;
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

/// The file with its numbers as they were written, and each record's curves.
fn read_document(
    table: &'static Table,
    mut members: Members,
    warnings: &mut Warnings,
) -> Result<(TabledAnimation, Vec<Vec<Option<JsonTrack>>>)> {
    members.take::<IgnoredAny>("$schema")?;
    check_type(table, members.take("type")?)?;
    if members.take::<String>("format")?.is_some_and(|format| format == "frames") {
        return Err(Error::broken("these are sampled frames, which cannot be converted back"));
    }
    if AnimationType::BARK_CONV_LISTS.iter().any(|list| members.has(list)) {
        let refusal = Error::new(ErrorCode::UnsupportedKind, "this is bark-conv's JSON of a BRK, which is not read");
        return Err(refusal.with_hint("convert the .brk itself, which bark-conv can write from this file"));
    }
    let loop_mode: Option<Whole<u8>> = members.take("loop_mode")?;
    let duration: Option<Whole<u16>> = members.take("duration")?;
    let angle_scale: Option<Whole<i8>> = if table.has_angle_scale() { members.take("angle_scale")? } else { None };
    let lists = table.lists.iter().map(|list| members.take(list.key)).collect::<Result<Vec<Option<Vec<Members>>>>>()?;
    let sound: Option<Hex> = if table.has_sound { members.take("sound")? } else { None };
    let layout = members.take::<Layout>("layout").map_err(|error| error.with_hint("`layout` can be deleted"))?;
    members.finish(warnings)?;

    let duration = required(duration, "duration")?;
    required(lists.iter().flatten().next(), table.lists[0].key)?;
    let mut records = Vec::new();
    let mut curves = Vec::new();
    for (list_index, objects) in lists.into_iter().enumerate() {
        for (index, members) in objects.into_iter().flatten().enumerate() {
            let written = read_record(members, table, list_index, index, warnings)?;
            records.push(written.record);
            curves.push(written.curves);
        }
    }
    // If no scale fits, the check refuses the angle that is past the largest.
    let fitting_scale = || rotation_range(&records).fitting_scale(0).unwrap_or(i8::MAX);
    let animation = TabledAnimation {
        table,
        loop_mode: loop_mode.map_or(playback::DEFAULT_LOOP_MODE, |mode| mode.0),
        duration: duration.0,
        angle_scale: angle_scale.map_or_else(fitting_scale, |given| given.0),
        records,
        sound: sound.map(|hex| Sound::new(hex.0)).transpose().at("sound")?,
        layout: layout.unwrap_or_default(),
    };
    Ok((animation, curves))
}

/// Without a `type` that is known, the table was chosen by the file's lists.
fn check_type(table: &Table, given: Option<String>) -> Result<()> {
    let name = table.animation_type.name();
    match given {
        Some(given) if !given.eq_ignore_ascii_case(name) => {
            Err(Error::broken(format_args!("it is {given:?}, but the lists are those of {name:?}")).at("type"))
        }
        _ => Ok(()),
    }
}

fn read_record(
    members: Members,
    table: &'static Table,
    list_index: usize,
    index: usize,
    warnings: &mut Warnings,
) -> Result<WrittenRecord> {
    let list = &table.lists[list_index];
    let place = Place { list: list.key, index };
    let mut members = members.within(place);
    let material = match list.target {
        Target::Material(_) => Some(WrittenMaterial::take(&mut members, list)?),
        Target::Joint | Target::Shape => {
            check_index(members.take("index")?, place, table.record_noun)?;
            None
        }
    };
    let mut given_tracks = Vec::new();
    let mut curves = Vec::new();
    for channel in list.channels {
        let (track, curve) = take_track(&mut members, channel)?;
        given_tracks.push(track);
        curves.push(curve);
    }
    members.finish(warnings)?;

    let material = material.map(|material| material.complete(place)).transpose()?;
    let mut tracks = Vec::new();
    for (channel, given) in list.channels.iter().zip(given_tracks) {
        tracks
            .push(required(given.or(channel.default.map(Track::constant)), format_args!("{place}.{}", channel.name))?);
    }
    Ok(WrittenRecord { record: Record { list_index, list, index, material, tracks }, curves })
}

/// The track, and if it is a curve, that as it was written.
fn take_track(members: &mut Members, channel: &Channel) -> Result<(Option<Track>, Option<JsonTrack>)> {
    if channel.quantity.is_stepped() {
        let steps: Option<JsonSteps> = members.take(channel.name)?;
        return Ok((steps.map(|steps| steps.0), None));
    }
    let curve: Option<JsonTrack> = members.take(channel.name)?;
    let track = curve.as_ref().map(|curve| Track { keys: curve.keys(), single_tangent: curve.has_single_tangents() });
    Ok((track, curve))
}

/// `index` is there for people to find their way. One that is wrong shows that a record was lost or moved.
fn check_index(given: Option<Whole<u16>>, place: Place, noun: &str) -> Result<()> {
    let Some(Whole(given)) = given.filter(|given| usize::from(given.0) != place.index) else { return Ok(()) };
    let position = place.index;
    let cause = format!(
        "it is {given}, but by its position this drives {noun} {position}; list every {noun} in order, or remove `index`"
    );
    Err(Error::broken(cause).at(format_args!("{place}.index")))
}

struct WrittenMaterial {
    name: Option<String>,
    name_bytes: Option<Hex>,
    id: Option<Whole<u16>>,
    selector: Option<Whole<u8>>,
}

impl WrittenMaterial {
    fn take(members: &mut Members, list: &List) -> Result<Self> {
        Ok(Self {
            name: members.take("material_name")?,
            name_bytes: members.take("material_name_bytes")?,
            id: members.take("material_id")?,
            selector: list.selector().map_or(Ok(None), |selector| members.take(selector.key))?,
        })
    }

    fn complete(self, place: Place) -> Result<Material> {
        Ok(Material {
            name: required(self.name, format_args!("{place}.material_name"))?,
            name_bytes: self.name_bytes.map(|hex| hex.0),
            id: self.id.map(|id| id.0),
            selector: self.selector.map_or(0, |selector| selector.0),
        })
    }
}
