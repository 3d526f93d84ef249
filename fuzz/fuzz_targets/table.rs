//! Spreadsheets, and lists of pairs of names.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    relata_fuzz::ontology(bytes);
    relata_fuzz::with_file(bytes, |path| drop(relata::ontology::read_pairs(path)));
});
