//! Writes a GLB from JSON that a test may patch in any way, which the product's typed builder would not allow.

use serde_json::{Value, json};

use super::constants::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};

const VERSION: u32 = 2;
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// A glTF document under construction, and its one buffer.
#[derive(Clone)]
pub struct GlbWriter {
    /// The document so far.
    pub json: Value,
    /// The buffer so far.
    pub binary: Vec<u8>,
}

impl Default for GlbWriter {
    fn default() -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": "framekiln"}}), binary: Vec::new() }
    }
}

impl GlbWriter {
    /// Appends to a top-level list, such as `nodes`, and returns the new index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        match &mut self.json[list] {
            Value::Array(items) => {
                items.push(item);
                items.len() - 1
            }
            absent => {
                *absent = Value::Array(vec![item]);
                0
            }
        }
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - start;
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": length}))
    }

    /// Adds an accessor of floats, with the bounds that positions and key times must state.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes = elements.as_flattened().iter().flat_map(|number| number.to_le_bytes());
        let index = self.accessor(FLOAT, N, elements.len(), bytes);
        let column = |component: usize| elements.iter().map(move |element| element[component]);
        let accessor = &mut self.json["accessors"][index];
        accessor["min"] = (0..N).map(|component| column(component).reduce(f32::min)).collect();
        accessor["max"] = (0..N).map(|component| column(component).reduce(f32::max)).collect();
        index
    }

    /// Adds an accessor of triangle corners.
    pub fn indices(&mut self, corners: &[u32]) -> usize {
        // The largest value of a type would restart a strip, so it is no index.
        if corners.iter().all(|&corner| corner < u32::from(u16::MAX)) {
            let bytes = corners.iter().flat_map(|&corner| (corner as u16).to_le_bytes());
            return self.accessor(UNSIGNED_SHORT, 1, corners.len(), bytes);
        }
        self.accessor(UNSIGNED_INT, 1, corners.len(), corners.iter().flat_map(|corner| corner.to_le_bytes()))
    }

    /// Adds an accessor of any component type, with `width` numbers an element.
    pub fn accessor(
        &mut self,
        component: u32,
        width: usize,
        count: usize,
        bytes: impl IntoIterator<Item = u8>,
    ) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        self.add("accessors", json!({"bufferView": view, "componentType": component, "count": count, "type": shape}))
    }

    /// The bytes of the file.
    pub fn finish(mut self) -> Vec<u8> {
        if !self.binary.is_empty() && self.json.get("buffers").is_none() {
            self.add("buffers", json!({"byteLength": self.binary.len()}));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut chunks = vec![(b"JSON", text)];
        if !self.binary.is_empty() {
            chunks.push((b"BIN\0", self.binary));
        }
        let size = HEADER_BYTES + chunks.iter().map(|(_, data)| CHUNK_HEADER_BYTES + data.len()).sum::<usize>();
        let mut file = Vec::with_capacity(size);
        file.extend(b"glTF");
        file.extend(VERSION.to_le_bytes());
        file.extend((size as u32).to_le_bytes());
        for (chunk_type, data) in chunks {
            file.extend((data.len() as u32).to_le_bytes());
            file.extend(chunk_type);
            file.extend(data);
        }
        file
    }
}
