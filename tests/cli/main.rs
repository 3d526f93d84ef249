//! Tests that run the real program.

mod classifying;
mod deciding;
mod evaluating;
mod failing;
mod fetching;
mod formats;
mod indexing;
mod manners;
mod mapping;
mod matching;
mod meaning;
mod obo;
mod properties;
mod publishing;
mod reading;
mod refining;
mod reviewing;
mod searching;
mod serving;
mod streaming;
mod support;
mod synonyms;
mod training;
mod vocabularies;
mod workbooks;
mod writing;
