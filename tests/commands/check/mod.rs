mod dialogue;
mod lab6;
mod limits;
mod manifest;
mod options;
mod report;
mod submissions;
