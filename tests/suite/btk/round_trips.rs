//! Any valid animation survives both round trips.

use framekiln::btk::Btk;
use proptest::prelude::*;

use super::round_trip;
use super::strategies::any_btk;
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn both_forms_give_it_back(btk in any_btk()) {
        let binary = btk.to_bytes().unwrap();
        prop_assert_eq!(&Btk::from_bytes(&binary).unwrap(), &btk);

        let json = btk.to_json(None).unwrap();
        let (from_json, _warnings) = Btk::from_json(json.as_bytes()).unwrap();
        prop_assert_eq!(&from_json, &btk);

        prop_assert_eq!(round_trip(&binary), binary);
    }
}
