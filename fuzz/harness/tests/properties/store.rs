//! Statements about store.
