//! Statements about repair.
