//! Internal to `multiagent`: versions, traces, certificates and the verifier.
