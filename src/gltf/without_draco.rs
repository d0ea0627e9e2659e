//! Stands in for the Draco decoder in a build that leaves it out.

use super::encoding::{Encoding, Number};
use crate::budget::Reservation;
use crate::{Budget, Result};

/// A decoded primitive, of which this build can have none.
pub enum DracoMesh {}

impl DracoMesh {
    pub fn decode(_stream: &[u8], _points: usize, _faces: usize, _: &Budget) -> Result<Self> {
        Err(super::lacks_feature("draco"))
    }

    pub fn point_count(&self) -> usize {
        match *self {}
    }

    pub fn indices(&self, _: &mut Reservation) -> Result<Vec<u32>> {
        match *self {}
    }

    pub fn attribute<T: Number>(&self, _id: u32, _: Encoding, _: &mut Reservation) -> Result<Vec<T>> {
        match *self {}
    }
}
