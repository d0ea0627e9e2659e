//! RARC archives, read and edited.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| framekiln_fuzz::edit_archive(bytes));
