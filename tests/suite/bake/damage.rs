//! No damage to a model gives a panic, or an output that is not whole.

use framekiln::{Bake, BakeOptions, Budget, Limits, Source};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn every_feature() -> Model {
    let model = Model::triangle()
        .indexed(&[0, 1, 2])
        .skinned(&CORNERS)
        .weighted(0, &[[0, 1, 2, 0]; 3], &[[0.25; 4]; 3])
        .morph(&[CORNERS]);
    let model = model
        .textured(picture(1, &[[9; 3]], image::ImageFormat::Png), &[[0.5; 2]; 3])
        .with("nodes", json!({"mesh": 0, "children": [1]}));
    let model = model.set_floats("nodes/4/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", &CORNERS);
    let model = model.clip("weights", "CUBICSPLINE", &[0.0, 1.0], &[[0.5]; 6]).clip(
        "/nodes/1/rotation",
        "LINEAR",
        &[0.0, 1.0],
        &[NO_TURN, QUARTER_TURN],
    );
    model.with("scenes", json!({"nodes": [0, 4]}))
}

fn survives(glb: Vec<u8>, format: &str) {
    let budget = Budget::new(Limits { max_decoded: 8 << 20, max_output: 1 << 20, max_work: 1 << 20 });
    let options: BakeOptions =
        serde_json::from_value(json!({"format": format, "uvs": true, "weld": true, "trim": true})).unwrap();
    if let Ok(bake) =
        Source::from_bytes("model.glb", glb, &budget).and_then(|source| Bake::new(&source, &options, &budget))
    {
        let bytes = bytes_of(Ok(bake.into_prepared()));
        assert!(if format == "json" { parse(&bytes)["qscale"].is_number() } else { !unzip(&bytes).is_empty() });
    }
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(members) => members.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn changed_values(changes in prop::collection::vec(any::<[Index; 2]>(), 1..3), format in select(&["json", "raw", "vat", "pc2"][..])) {
        let odd = [json!(0), json!(1), json!(2), json!(5), json!(5121), json!(-1), json!(1e30), json!(u32::MAX), json!(u64::MAX), json!("MAT4"), Value::Null];
        let mut model = every_feature();
        for [place, value] in changes {
            **place.get_mut(&mut leaves(&mut model.json)) = value.get(&odd).clone();
        }
        survives(model.glb(), format);
    }

    #[test]
    fn changed_bytes(changes in prop::collection::vec(any::<(Index, u8)>(), 1..6)) {
        let mut model = every_feature();
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut model.binary) = byte);
        survives(model.glb(), "json");
    }
}
