//! BMD, BDL and BMT.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| framekiln_fuzz::check_against(bytes));
