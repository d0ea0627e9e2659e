//! A node's transform as translation, rotation and scale.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::gltf::unit_rotation;

#[derive(Clone, Copy)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    #[inline]
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Splits a matrix, losing any shear. glam's method gives NaN for a zero scale, which files use to hide things.
    pub fn decompose(matrix: DAffine3) -> Self {
        let columns = [0, 1, 2].map(|axis| matrix.matrix3.col(axis));
        let mut scale = DVec3::from(columns.map(DVec3::length));
        if matrix.matrix3.determinant() < 0.0 {
            scale.x = -scale.x;
        }
        let directions = [0, 1, 2].map(|axis| (columns[axis] / scale[axis]).try_normalize());
        // An axis that is scaled to nothing is taken to be perpendicular to the other two.
        let across = |axis: usize| directions[(axis + 1) % 3]?.cross(directions[(axis + 2) % 3]?).try_normalize();
        let [x, y, z] = [0, 1, 2].map(|axis| directions[axis].or_else(|| across(axis)).unwrap_or(DVec3::AXES[axis]));
        let rotation = unit_rotation(DQuat::from_mat3(&DMat3::from_cols(x, y, z)));
        Self { translation: matrix.translation, rotation, scale }
    }
}
