//! Statements about legacy.
