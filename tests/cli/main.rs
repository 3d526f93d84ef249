//! Tests that run the real program.

mod classifying;
mod evaluating;
mod failing;
mod matching;
mod properties;
mod reading;
mod refining;
mod serving;
mod support;
mod training;
