//! Changelogs in each markup and convention.
