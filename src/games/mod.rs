//! The reference games. Their functions carry the names that the handouts give them.

mod board;
mod computer;
mod console;
pub mod functions;
pub mod lab6;
pub mod project6;
pub mod referee;
mod strategist;
pub mod tour;

pub use board::Board;
pub use computer::RandomPlayer;
pub use console::Keyboard;
