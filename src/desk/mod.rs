//! The TAs' local page. It keeps nothing of its own: every change goes straight to the sheets, and
//! what it shows follows the folder, whoever changes that.

mod api;
mod browser;
mod hints;
mod rejudge;
mod run_inputs;
mod saving;
mod server;
mod shared;
mod state;

pub use browser::open_browser;
pub use server::serve;
pub use shared::SharedDesk;
