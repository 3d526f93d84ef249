//! The Alignment format, SSSOM and statements.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| relata_fuzz::alignment(bytes));
