//! A BTK's JSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| if !bytes.starts_with(b"J3D") {
    framekiln_fuzz::convert(bytes)
});
