//! The multiagent command: audit an economy for loops that make money from nothing.
fn main() {}
