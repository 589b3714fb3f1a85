//! Statements about game.
