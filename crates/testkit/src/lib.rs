//! Random models and a naive reference machine, for the tests of multiagent.
