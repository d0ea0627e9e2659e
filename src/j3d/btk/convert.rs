//! Converts between a [`Btk`] and the [`AnimationFile`] that is read, checked and written.

use super::{Animation, Btk, Layout};
use crate::j3d::animation::{self, AnimationFile, Material, Record, table_of};
use crate::j3d::uv_matrix::DEFAULT_CENTER;
use crate::{AnimationType, Result};

impl Btk {
    /// The typed form of a `file` that is a BTK.
    pub(crate) fn from_file(file: AnimationFile) -> Self {
        let AnimationFile { loop_mode, angle_scale, duration, matrix_mode, .. } = file;
        let mut lists = [Vec::new(), Vec::new()];
        for record in file.records {
            lists[record.list_index].extend(to_animation(record));
        }
        let [animations, post_animations] = lists;
        let layout = file.layout.after_end_marker.map_or(Layout::BtkConv, |padding| Layout::Nintendo { padding });
        Self { loop_mode, angle_scale, duration, matrix_mode, animations, post_animations, layout }
    }

    /// The file for the writers. Refuses a number or a name that the binary form cannot hold.
    pub(super) fn into_checked_file(self) -> Result<AnimationFile> {
        let file = self.into_file();
        file.check()?;
        Ok(file)
    }

    pub(super) fn into_file(self) -> AnimationFile {
        let Self { loop_mode, angle_scale, duration, matrix_mode, .. } = self;
        let mut records = Vec::new();
        for (list_index, animations) in [self.animations, self.post_animations].into_iter().enumerate() {
            let numbered = animations.into_iter().enumerate();
            records.extend(numbered.map(|(index, animation)| to_record(animation, list_index, index)));
        }
        let layout = animation::Layout::of_btk(match self.layout {
            Layout::BtkConv => None,
            Layout::Nintendo { padding } => Some(padding),
        });
        let table = table_of(AnimationType::Btk);
        AnimationFile { table, loop_mode, duration, angle_scale, matrix_mode, records, sound: None, layout }
    }
}

/// `None` for a record without a material, which no BTK has.
fn to_animation(record: Record) -> Option<Animation> {
    let material = record.material?;
    let mut tracks = record.tracks.into_iter();
    let mut next_three = || std::array::from_fn(|_| tracks.next().unwrap_or_default());
    Some(Animation {
        material_name: material.name,
        material_name_bytes: material.name_bytes,
        material_id: material.id,
        slot: material.selector,
        center: material.center.unwrap_or(DEFAULT_CENTER),
        scale: next_three(),
        rotation: next_three(),
        translation: next_three(),
    })
}

fn to_record(animation: Animation, list_index: usize, index: usize) -> Record {
    let material = Material {
        name: animation.material_name,
        name_bytes: animation.material_name_bytes,
        id: animation.material_id,
        selector: animation.slot,
        center: Some(animation.center),
    };
    let tracks = [animation.scale, animation.rotation, animation.translation].into_iter().flatten().collect();
    let list = &table_of(AnimationType::Btk).lists[list_index];
    Record { list_index, list, index, material: Some(material), tracks }
}
