//! What programs rely on and what users have stored keep working.

mod interface;
mod stored;
