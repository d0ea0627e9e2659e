//! The binary BTK.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| framekiln_fuzz::convert(bytes));
