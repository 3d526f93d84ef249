//! Synonymous properties in one knowledge graph.
