//! EXT_meshopt_compression and KHR_meshopt_compression.

use bytes::Bytes;
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

use super::Document;
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    filter: Option<Filter>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub fn extension_of(view: &gltf::json::buffer::View) -> Option<&Value> {
    let all = &view.extensions.as_ref()?.others;
    all.get("KHR_meshopt_compression").or_else(|| all.get("EXT_meshopt_compression"))
}

pub fn decompress(document: &Document, extension: &Value) -> Result<Bytes> {
    let broken =
        |cause: &dyn std::fmt::Display| Error::broken(format_args!("its meshopt data cannot be decoded: {cause}"));
    let Compressed { buffer, byte_offset, byte_length, byte_stride: stride, count, mode, filter } =
        Compressed::deserialize(extension).map_err(|error| broken(&error))?;
    let source = document.buffer_range(buffer, byte_offset, byte_length)?;
    let memory = document.budget.reserve(count, stride, "its meshopt data")?;
    let (mut data, work) = (vec![0; count * stride], &mut Workspace::default());
    match mode {
        Mode::Attributes => codec::decode_vertex_buffer_into(&mut data, count, stride, source, work),
        Mode::Triangles => codec::decode_index_buffer_into(&mut data, count, stride, source, work),
        Mode::Indices => codec::decode_index_sequence_into(&mut data, count, stride, source, work),
    }
    .and_then(|()| match filter {
        None | Some(Filter::None) => Ok(()),
        Some(Filter::Octahedral) => codec::decode_filter_oct(&mut data, count, stride, work),
        Some(Filter::Quaternion) => codec::decode_filter_quat(&mut data, count, stride, work),
        Some(Filter::Exponential) => codec::decode_filter_exp(&mut data, count, stride, work),
        Some(Filter::Color) => codec::decode_filter_color(&mut data, count, stride, work),
    })
    .map_err(|error| broken(&error))?;
    Ok(memory.attach(data))
}
