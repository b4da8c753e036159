//! Internal to `multiagent`: building a model from names.
