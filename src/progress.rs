//! Counting long work, for progress bars.
