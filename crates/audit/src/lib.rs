//! Internal to `multiagent`: finding loops and price proofs.
