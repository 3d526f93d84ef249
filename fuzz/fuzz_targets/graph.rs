//! The graphs and the tables that `synonyms` reads.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| relata_fuzz::graph(bytes));
