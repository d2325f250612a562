//! Project 6's referee. It plays Player 1, reads the computer's moves from the printed board, and
//! has the reference game say what a right program would have printed.

mod conduct;
mod goal;
mod overrun;
mod player;
mod reading;
mod reenact;
mod remark;
mod steer;
mod survey;

pub use conduct::new;
pub use reenact::Replay;
pub use survey::Survey;
