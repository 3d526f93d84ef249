//! XML with its entities, the choice of a syntax, and the way from statements to classes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| relata_fuzz::ontology(bytes));
