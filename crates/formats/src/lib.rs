//! Internal to `multiagent`: readers of the files that users bring.
