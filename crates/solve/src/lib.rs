//! Internal to `multiagent`: the packed engine, graph search and linear programs.
