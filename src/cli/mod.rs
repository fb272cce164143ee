//! The command line.

mod output_args;
