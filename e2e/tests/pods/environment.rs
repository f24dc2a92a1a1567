//! The home, the signals and the variables that a command gets.
