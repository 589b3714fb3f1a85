//! Statements about slot.
