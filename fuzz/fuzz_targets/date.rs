#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| relhist::fuzzing::date(input));
