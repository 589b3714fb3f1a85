//! Tests that need the step hook, and those that share their helpers.

#[cfg(unix)]
mod access;
mod classify;
mod edits;
mod interrupted;
mod outputs;
mod support;
mod turns;
