//! An exact machine for economies: find the loops that make money from nothing, or prove that there are none.
