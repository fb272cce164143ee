//! Reports, SQL, search and the shell.
