//! `format=pc2`.

use serde_json::json;

use super::{bundle, read_all};
use crate::support::model::*;

#[test]
fn vertices_that_no_face_uses_are_left_out() {
    let [a, b, c] = CORNERS;
    let unused = [9.0; 3];
    let model = Model::of(&[unused, a, b, c]).indexed(&[1, 2, 3]).slide(&[0.0, 0.5], &[0.0, 0.25]);
    let files = bundle(&model.glb(), json!({"format": "pc2", "fps": 2}));

    let obj = "o mesh\nv 0.0 0.0 0.0 1.0 1.0 1.0\nv 1.0 0.0 0.0 1.0 1.0 1.0\nv 0.0 1.0 0.0 1.0 1.0 1.0\nf 1 2 3\n";
    assert_eq!(String::from_utf8_lossy(&files["mesh.obj"]), obj);

    let mut expected_header = b"POINTCACHE2\0".to_vec();
    expected_header.extend(1_i32.to_le_bytes()); // version
    expected_header.extend(3_i32.to_le_bytes()); // points
    expected_header.extend(0_f32.to_le_bytes()); // start frame
    expected_header.extend(1_f32.to_le_bytes()); // sample rate
    expected_header.extend(2_i32.to_le_bytes()); // samples
    let (header, samples) = files["clip_0.pc2"].split_at(expected_header.len());
    assert_eq!(header, expected_header);

    let moved = CORNERS.map(|[x, y, z]| [x + 0.25, y, z]);
    assert_eq!(read_all(samples, f32::from_le_bytes), [CORNERS, moved].concat().concat());
}
