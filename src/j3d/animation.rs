//! An animation file of any type, for the jobs that treat them all alike.

use std::io::{self, Write};

use bytes::Bytes;

use super::binding::{NamedModel, Need};
use super::btk::{self, Btk};
use super::speed::Retiming;
use super::tabled::{self, TabledAnimation};
use crate::budget::Reservation;
use crate::text::counted;
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Kind, Result, Warning, compression};

pub enum AnimationFile {
    Btk(Btk),
    Tabled(TabledAnimation),
}

impl AnimationFile {
    /// Reads the binary form, compressed or not. What the result holds is added to `memory`.
    pub fn from_binary(file: &Bytes, budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        let file = compression::unpack(file, budget)?;
        let kind = Kind::of(&file);
        match kind.binary_animation_type().map(tabled::table_of) {
            Some(Some(table)) => TabledAnimation::from_binary(table, &file, budget, memory).map(Self::Tabled),
            Some(None) => Btk::from_unpacked(&file, memory).map(Self::Btk),
            None => Err(kind.refuse("a J3D animation")),
        }
    }

    /// Reads the JSON form. The warnings are about keys that mean nothing.
    pub fn from_json(
        animation_type: AnimationType,
        text: &[u8],
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<(Self, Vec<Warning>)> {
        match tabled::table_of(animation_type) {
            Some(table) => {
                let (animation, warnings) = tabled::json::read(table, text, budget, memory)?;
                Ok((Self::Tabled(animation), warnings))
            }
            None => {
                let (btk, warnings) = btk::json::read(text, budget, memory)?;
                Ok((Self::Btk(btk), warnings))
            }
        }
    }

    pub fn animation_type(&self) -> AnimationType {
        match self {
            Self::Btk(_) => AnimationType::Btk,
            Self::Tabled(animation) => animation.table.animation_type,
        }
    }

    pub fn duration(&self) -> u16 {
        match self {
            Self::Btk(btk) => btk.duration,
            Self::Tabled(animation) => animation.duration,
        }
    }

    /// `3 animations, 60 frames`.
    pub fn summary(&self) -> String {
        let items = match self {
            Self::Btk(btk) => counted(btk.animations.len(), "animation"),
            Self::Tabled(animation) => counted(animation.records.len(), animation.table.record_noun),
        };
        format!("{items}, {}", counted(self.duration().into(), "frame"))
    }

    pub fn to_binary(&self, budget: &Budget) -> Result<Vec<u8>> {
        match self {
            Self::Btk(btk) => btk.to_bytes_within(budget),
            Self::Tabled(animation) => animation.to_binary(budget),
        }
    }

    /// Numbers are rounded to `ndigits` decimals if that is given.
    pub fn to_json(&self, ndigits: Option<usize>) -> String {
        match self {
            Self::Btk(btk) => btk::json::write(btk, ndigits),
            Self::Tabled(animation) => tabled::json::write(animation, ndigits),
        }
    }

    /// About how many bytes [`AnimationFile::write_frames`] writes.
    pub fn frames_size(&self) -> u64 {
        match self {
            Self::Btk(btk) => btk::json::frames_size(btk),
            Self::Tabled(animation) => tabled::json::frames_size(animation),
        }
    }

    /// Writes the value of every played track at every frame.
    pub fn write_frames(&self, ndigits: Option<usize>, sink: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Btk(btk) => btk::json::write_frames(btk, ndigits, sink),
            Self::Tabled(animation) => tabled::json::write_frames(animation, ndigits, sink),
        }
    }

    /// Makes it play `speed` times as fast. The warning, if any, says how that was rounded.
    pub fn change_speed(&mut self, speed: f64, budget: &Budget, memory: &mut Reservation) -> Result<Vec<Warning>> {
        let mut warnings = Warnings::default();
        let retiming = Retiming::new(self.duration(), speed, &mut warnings)?;
        match self {
            Self::Btk(btk) => btk.retime(&retiming, budget, memory)?,
            Self::Tabled(animation) => animation.retime(&retiming, budget, memory)?,
        }
        Ok(warnings.finish())
    }

    /// What the file can hold but a game would play wrongly, whatever the model.
    pub fn warnings(&self) -> Vec<Warning> {
        match self {
            Self::Btk(btk) => btk.warnings(),
            Self::Tabled(animation) => animation.warnings(),
        }
    }

    /// What it asks of the model that it plays on.
    pub fn needs(&self) -> Vec<Need<'_>> {
        match self {
            Self::Btk(btk) => btk.needs(),
            Self::Tabled(animation) => animation.needs(),
        }
    }

    /// What it needs that `model` does not have.
    pub fn warnings_with(&self, model: NamedModel, budget: &Budget) -> Result<Vec<Warning>> {
        let needs = self.needs();
        budget.spend(needs.len() as u64 + 1, "checking against the model", "use a smaller file")?;
        let mut warnings = Warnings::default();
        for need in &needs {
            model.check(need, &mut warnings, budget)?;
        }
        Ok(warnings.finish())
    }
}

/// The JSON Schema of a type's JSON form.
#[cfg(feature = "server")]
pub fn json_schema(animation_type: AnimationType) -> serde_json::Value {
    tabled::table_of(animation_type).map_or_else(btk::json::schema, tabled::json::schema)
}
