//! What holds for any animation, layout and archive.

use proptest::prelude::*;
use serde_json::json;

use super::strategies::{any_animation, any_layout, any_members, borrowed};
use super::{binary, entries, frames, pack};
use crate::btk::converted;
use crate::support::archive::rarc;
use crate::support::{bytes_of, parse, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_animation_plays_as_its_json_and_comes_back_byte_for_byte(json in any_animation()) {
        let bytes = binary(&json);
        prop_assert_eq!(frames(&bytes), frames(json.to_string().as_bytes()));
        prop_assert_eq!(converted(&converted(&bytes)), bytes);
    }

    #[test]
    fn no_layout_changes_what_a_file_holds(mut json in any_animation(), layout in any_layout()) {
        let without_layout = |bytes: &[u8]| {
            let mut json = parse(&converted(bytes));
            json.as_object_mut().unwrap().remove("layout");
            json
        };
        let expected = without_layout(&binary(&json));
        json["layout"] = layout;
        prop_assert_eq!(without_layout(&binary(&json)), expected);
    }

    #[test]
    fn packing_changes_the_given_members_and_no_others(old in any_members(), new in any_members()) {
        let archive = rarc(&borrowed(&old));
        let before = entries(&archive);
        let mut after = entries(&bytes_of(pack(&archive, &borrowed(&new), json!({"add": true}))));
        let mut ids = Vec::from_iter(after.values().map(|entry| entry.id));
        ids.sort();
        prop_assert!(ids.array_windows().all(|[lower, higher]| lower < higher));

        for (path, bytes) in &new {
            let name = path.rsplit('/').next().unwrap();
            prop_assert_eq!(&after[name].bytes, bytes);
            match before.get(name) {
                Some(old_entry) => after.get_mut(name).unwrap().bytes = old_entry.bytes.clone(),
                None => drop(after.remove(name)),
            }
        }
        prop_assert_eq!(after, before);
    }
}
