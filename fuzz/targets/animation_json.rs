//! The JSON of the BRK, BPK, BTP, BVA and BCK.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| if !bytes.starts_with(b"J3D") {
    framekiln_fuzz::convert_animation(bytes)
});
