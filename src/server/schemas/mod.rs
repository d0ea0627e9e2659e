//! Types that exist only for their schemas in the OpenAPI description: forms, and results that are streamed.
#![expect(dead_code, reason = "no value of these types is ever made")]

mod document;
pub mod forms;

use utoipa::openapi::schema::AnyOfBuilder;
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

pub use document::BakedDocument;

use crate::AnimationType;

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Binary(Vec<u8>);

/// A texture animation, sampled at every frame from 0 to `duration`.
#[derive(ToSchema)]
pub struct SampledFrames {
    loop_mode: usize,
    duration: usize,
    #[schema(inline)]
    animations: Vec<SampledAnimation>,
}

#[derive(ToSchema)]
struct SampledAnimation {
    material_name: String,
    material_texture_index: usize,
    scale_u: Vec<f64>,
    scale_v: Vec<f64>,
    /// In degrees, from -180 up to 180.
    rotation_w: Vec<f64>,
    translation_u: Vec<f64>,
    translation_v: Vec<f64>,
    /// The 2 × 3 UV matrix of each frame, row by row.
    matrices: Vec<Vec<f64>>,
}

/// A BRK, BPK, BTP, BVA or BCK, shaped like its JSON, with a number for each frame in each track.
#[derive(ToSchema)]
pub struct OtherSampledFrames {
    r#type: AnimationType,
    #[schema(inline)]
    format: FramesFormat,
}

#[derive(ToSchema)]
#[schema(rename_all = "lowercase")]
enum FramesFormat {
    Frames,
}

/// An animation's JSON, or its sampled frames. The animations have JSON Schemas but no types to derive this from.
pub struct BtkResult;

impl ToSchema for BtkResult {}

impl PartialSchema for BtkResult {
    fn schema() -> RefOr<Schema> {
        let names = AnimationType::ALL.map(json_schema_name).into_iter();
        let names = names.chain([SampledFrames::name().into(), OtherSampledFrames::name().into()]);
        names.map(Ref::from_schema_name).fold(AnyOfBuilder::new(), AnyOfBuilder::item).into()
    }
}

/// The name of an animation's JSON Schema in the OpenAPI description, such as `BtkJson`.
pub fn json_schema_name(animation_type: AnimationType) -> String {
    let (first, rest) = animation_type.name().split_at(1);
    format!("{}{rest}Json", first.to_uppercase())
}
