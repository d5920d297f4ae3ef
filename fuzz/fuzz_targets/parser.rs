//! A case is a rules file, for the parser, the checker and the formatter.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: &[u8]| rulesim::fuzzing::rules_file(case));
