//! `max_faces`.

use std::collections::BTreeSet;

use framekiln::{Bake, BakeOptions, Budget, Inspection, Source, inspect};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

/// The squares along a side of a sheet, which so has 128 faces.
const SIDE: u16 = 8;

/// The corners of the triangles of a flat sheet from (0, 0) to (8, 8). No two faces share a vertex.
fn sheet() -> Vec<[f32; 3]> {
    let squares = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)));
    let corners = squares.flat_map(|(x, y)| [(x, y), (x + 1, y), (x + 1, y + 1), (x, y), (x + 1, y + 1), (x, y + 1)]);
    corners.map(|(x, y)| [x.into(), y.into(), 0.0]).collect()
}

/// A value for each corner of [`sheet`], from its position and whether its face is left of x = 3.
fn by_side<T>(value: impl Fn([f32; 3], bool) -> T) -> Vec<T> {
    let is_left = |face: &[[f32; 3]; 3]| face.iter().all(|corner| corner[0] <= 3.0);
    sheet().as_chunks::<3>().0.iter().flat_map(|face| face.map(|corner| value(corner, is_left(face)))).collect()
}

/// The area in the first frame, in glTF units, of the faces that `is_counted` by their corners. A face that is
/// turned over counts as negative.
fn area(document: &Value, is_counted: impl Fn([usize; 3]) -> bool) -> f64 {
    let positions = &frames(document)[0];
    let counted = faces(document).into_iter().map(|face| face.map(|corner| corner as usize)).filter(|&f| is_counted(f));
    let doubled = counted.map(|face| {
        let [a, b, c] = face.map(|corner| positions[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    });
    f64::from(doubled.sum::<i32>()) / 2.0 / (100.0 * 100.0)
}

fn simplified(model: &Model, max_faces: usize) -> Value {
    model.bake_with(json!({"max_faces": max_faces}))
}

#[test]
fn a_model_within_the_limit_is_left_alone() {
    let model = Model::of(&sheet());
    assert_eq!(bytes_of(model.prepare(json!({"max_faces": 128}))), bytes_of(model.prepare(json!({}))));
    assert_refused(model.prepare(json!({"max_faces": 0})), &["`max_faces`", "at least 1"]);
}

#[test]
fn a_flat_sheet_comes_down_to_its_four_corners() {
    let document = simplified(&Model::of(&sheet()), 2);
    let positions: BTreeSet<_> = frames(&document)[0].iter().copied().collect();
    assert_eq!(positions, BTreeSet::from([[0, 0, 0], [800, 0, 0], [0, 800, 0], [800, 800, 0]]));
    assert_eq!(frames(&document)[0].len(), 4);
    assert_near(&[area(&document, |_| true)], &[64.0], 0.0);
}

#[test]
fn the_count_is_from_nine_tenths_of_the_limit_to_the_limit_and_the_scale_stays() {
    let whole = bake(EMBER, json!({"fps": 1}));
    for limit in [1, 2, 3, 5, 10, 57, faces(&whole).len() - 1] {
        let document = bake(EMBER, json!({"fps": 1, "max_faces": limit, "face_colors": true}));
        let count = faces(&document).len();
        assert!(count <= limit && count * 10 >= limit * 9, "{count} faces for {limit}");
        assert_eq!(numbers(&document["fcol"]["r"]).len(), count);
        assert_eq!(document["qscale"], whole["qscale"]);
        let used: BTreeSet<_> = faces(&document).into_iter().flatten().collect();
        assert_eq!(used.len(), colors(&document).len());
    }
}

#[test]
fn instances_and_back_faces_count() {
    let model = Model::of(&sheet()).material(json!({"doubleSided": true}));
    let model = model.instanced(0, "TRANSLATION", &[[0.0; 3], [0.0, 0.0, 1.0], [0.0, 0.0, 2.0]]);
    // Each face is written 6 times, and 60 is the only multiple of 6 from 0.9 × 62 to 62.
    assert_eq!(faces(&model.bake_with(json!({"max_faces": 62, "back_faces": true}))).len(), 60);
    // Not even one face fits.
    assert_refused(model.prepare(json!({"max_faces": 5, "back_faces": true})), &["`max_faces` 5 leaves no face"]);
}

#[test]
fn a_vertex_that_stands_out_only_in_motion_is_kept() {
    let lift: Vec<_> = sheet().iter().map(|&[x, y, _]| [0.0, 0.0, f32::from((x - 3.0).hypot(y - 5.0) < 0.5)]).collect();
    let model = Model::of(&sheet()).set("~/targets", json!([{}])).set_floats("~/targets/0/POSITION", &lift);
    let model = model.clip("weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    assert!(frames(&simplified(&model, 24))[2].contains(&[300, 500, 100]));
}

#[test]
fn a_colour_border_stays_sharp_and_in_its_place() {
    let paint = by_side(|_, is_left| if is_left { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] });
    let document = simplified(&Model::of(&sheet()).attribute("COLOR_0", &paint), 4);
    let colors = colors(&document);
    let areas =
        [[255, 0, 0], [0, 0, 255]].map(|color| area(&document, |face| face.iter().all(|&at| colors[at] == color)));
    assert_near(&areas, &[3.0 * 8.0, 5.0 * 8.0], 0.0);
}

#[test]
fn no_face_is_stretched_across_a_uv_seam() {
    // The two sides are a little apart in a texture of one colour, so only the seam tells them apart.
    let uvs = by_side(|[x, y, _], is_left| [x / 16.0 + if is_left { 0.0 } else { 0.01 }, y / 16.0]);
    let model = Model::of(&sheet()).textured(row_with_alpha(&[[255; 4]]), &uvs);
    let options = BakeOptions { max_faces: Some(4), uvs: true, ..BakeOptions::default() };
    let budget = Budget::default();
    let source = Source::from_bytes("model.glb", model.glb(), &budget).unwrap();
    let bake = Bake::new(&source, &options, &budget).unwrap();
    let uvs = bake.uvs();
    let positions = bake.bind_positions();
    assert_eq!(bake.faces().len(), 4);
    for face in bake.faces() {
        let sides = face.map(|corner| uvs[corner as usize][0] - positions[corner as usize][0] / 16.0 < 0.005);
        assert_eq!(sides, [sides[0]; 3]);
    }
}

#[test]
fn the_join_between_two_parts_stays_closed() {
    // The join zigzags a little, so the parts would leave gaps or overlap if each kept its own vertices of it.
    let shift = |[x, y, z]: [f32; 3]| if (x - 3.0).abs() < 0.5 { [x + (y * y % 5.0) / 20.0, y, z] } else { [x, y, z] };
    let corners = by_side(|corner, is_left| (shift(corner), is_left));
    let side = |left: bool| -> Vec<_> { corners.iter().filter(|at| at.1 == left).map(|at| at.0).collect() };
    let model = Model::of(&side(true)).list("meshes/0/primitives", json!({}));
    let model = model.set_floats("meshes/0/primitives/1/attributes/POSITION", &side(false));

    let document = simplified(&model, 8);
    let positions = &frames(&document)[0];
    let (left, right) = positions.split_at(document["parts"][0]["vertexCount"].as_u64().unwrap() as usize);
    let on_join = |part: &[[i32; 3]]| -> BTreeSet<_> { part.iter().copied().filter(|at| at[0] / 100 == 3).collect() };
    assert_eq!(on_join(left), on_join(right));
    assert_near(&[area(&document, |_| true)], &[64.0], 0.0);
}

#[test]
fn of_loose_pieces_the_smallest_go() {
    let piece = |size: u8| CORNERS.map(|[x, y, _]| [x * f32::from(size), y * f32::from(size), size.into()]);
    let corners: Vec<_> = (1..=20).flat_map(piece).collect();
    let depths: BTreeSet<_> = frames(&simplified(&Model::of(&corners), 3))[0].iter().map(|at| at[2]).collect();
    assert_eq!(depths, BTreeSet::from([1800, 1900, 2000]));
}

#[test]
fn faces_that_cannot_be_collapsed_still_come_down_to_the_limit() {
    for corners in [[[0.0; 3]; 3], CORNERS] {
        let count = faces(&simplified(&Model::of(&corners.repeat(200)), 10)).len();
        assert!((9..=10).contains(&count));
    }
}

#[test]
fn the_summary_and_inspect_give_the_error_as_a_part_of_the_height() {
    // A square of side 8, in four faces around a centre that stands out by 0.2, which is 2.5% of 8.
    let corners = [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [8.0, 8.0, 0.0], [0.0, 8.0, 0.0], [4.0, 4.0, 0.2]];
    let model = Model::of(&corners).indexed(&[0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4]);
    assert_mentions(model.prepare(json!({"max_faces": 2})).unwrap().summary(), &["2 faces", "2.50% of the height"]);

    let error_at = |max_faces| {
        let budget = Budget::default();
        let source = Source::from_bytes("model.glb", model.glb(), &budget).unwrap();
        let options = BakeOptions { max_faces, ..BakeOptions::default() };
        let Inspection::Model(info) = inspect(&source, &options, &budget).unwrap() else { panic!("it is a model") };
        info.simplification_error
    };
    assert_near(&[error_at(Some(2)).unwrap().into()], &[0.025], 1e-6);
    assert_eq!(error_at(Some(4)), None);
    assert_eq!(error_at(None), None);
}
