//! Yaz0 streams.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| framekiln_fuzz::convert(&[b"Yaz0", bytes].concat()));
