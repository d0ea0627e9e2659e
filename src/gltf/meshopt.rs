//! EXT_meshopt_compression and KHR_meshopt_compression.

use std::fmt::Display;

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

/// Decompresses the buffer view that has this meshopt `extension`.
pub fn decompress(document: &Document, extension: &Value) -> Result<Bytes> {
    let view = Compressed::deserialize(extension).map_err(undecodable)?;
    let stream = document.buffer_range(view.buffer, view.byte_offset, view.byte_length)?;
    let memory = document.budget.reserve(view.count, view.byte_stride, "its meshopt data")?;
    Ok(memory.attach(view.decode(stream).map_err(undecodable)?))
}

fn undecodable(cause: impl Display) -> Error {
    Error::broken(format_args!("its meshopt data cannot be decoded: {cause}"))
}

impl Compressed {
    /// Calls the codecs directly: the crate's `decode_buffer_view` refuses version 1 and the colour filter.
    fn decode(&self, stream: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
        let &Self { count, byte_stride: stride, .. } = self;
        let mut data = vec![0; count * stride];
        let workspace = &mut Workspace::default();
        match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer_into(&mut data, count, stride, stream, workspace)?,
            Mode::Triangles => codec::decode_index_buffer_into(&mut data, count, stride, stream, workspace)?,
            Mode::Indices => codec::decode_index_sequence_into(&mut data, count, stride, stream, workspace)?,
        }
        match self.filter {
            None | Some(Filter::None) => {}
            Some(Filter::Octahedral) => codec::decode_filter_oct(&mut data, count, stride, workspace)?,
            Some(Filter::Quaternion) => codec::decode_filter_quat(&mut data, count, stride, workspace)?,
            Some(Filter::Exponential) => codec::decode_filter_exp(&mut data, count, stride, workspace)?,
            Some(Filter::Color) => codec::decode_filter_color(&mut data, count, stride, workspace)?,
        }
        Ok(data)
    }
}
