//! Yaz0 and Yay0 streams.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| for magic in [b"Yaz0", b"Yay0"] {
    let file = [magic, bytes].concat();
    framekiln_fuzz::convert(&file);
    framekiln_fuzz::edit_archive(&file);
});
