//! Statements about tools.
