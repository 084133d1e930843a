//! The regular operations on finite words: concatenation, star and reversal.

mod concatenation;
mod reversal;
