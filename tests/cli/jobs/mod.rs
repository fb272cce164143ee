//! Ingesting again, and unattended.
