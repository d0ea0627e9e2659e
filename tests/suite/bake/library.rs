//! Baking through the library's own types.

use framekiln::{Bake, Budget, Source};
use rayon::prelude::*;
use serde_json::json;

use crate::support::*;

#[test]
fn the_library_gives_the_frames_of_the_document() {
    let options = json!({"normals": true, "root_motion": "auto", "clip": ["Run", "Dodge"]});
    let document = bake(EMBER, options.clone());

    let budget = Budget::default();
    let source = Source::from_bytes("ember.glb", EMBER, &budget).unwrap();
    let baked = Bake::new(&source, &serde_json::from_value(options).unwrap(), &budget).unwrap();
    assert_eq!(baked.frames().map(|frame| frame.positions).collect::<Vec<_>>(), frames(&document));
    assert_eq!(baked.clips().collect::<Vec<_>>(), [("Run", 0..13), ("Dodge", 13..28)]);

    let last = baked.frame(27).unwrap();
    assert_eq!(last.normals, normals(&document, 27));
    assert_eq!(last.root_motion, triples(&document["rootMotion"], ["x", "y", "z"])[27]);
    assert_eq!(baked.frame(28), None);
}

#[test]
fn bakes_inside_a_rayon_pool_do_not_wait_on_each_other() {
    let jobs = 2 * rayon::current_num_threads();
    let outputs: Vec<_> = (0..jobs).into_par_iter().map(|_| bytes_of(prepare(EMBER, json!({"fps": 5})))).collect();
    assert!(outputs.iter().all(|bytes| *bytes == outputs[0]));
}
