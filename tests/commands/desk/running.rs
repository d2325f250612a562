//! A desk's process, and requests to it as its page makes them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

/// Dropping it kills the process, with no warning.
pub struct RunningDesk {
    process: Child,
    pub address: String,
    /// With the port.
    pub host: String,
    /// The token, between slashes.
    pub path: String,
}

impl RunningDesk {
    pub fn start(marks: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_exerciser"));
        Self::start_with(command.arg("desk").arg(marks).arg("--no-open"))
    }

    pub fn start_with(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut first_line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut first_line).unwrap();
        let rest = first_line.trim().split_once("http://").expect("it starts").1;
        let (host, path) = rest.split_at(rest.find('/').unwrap());
        Self { process, address: format!("http://{rest}"), host: host.into(), path: path.into() }
    }

    /// Gives the status and the body of the answer.
    pub fn send(&self, first_line: &str, headers: &[String], body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let length = body.len();
        let request = format!(
            "{first_line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub fn own_headers(&self) -> [String; 2] {
        [format!("Host: {}", self.host), format!("Origin: http://{}", self.host)]
    }

    /// A refusal comes back as a string.
    pub fn ask(&self, request: &Value) -> Value {
        let first_line = format!("POST {}", self.path);
        match self.send(&first_line, &self.own_headers(), &request.to_string()) {
            (200, json) => serde_json::from_str(&json).unwrap(),
            (_, refusal) => refusal.into(),
        }
    }

    /// Each edit is a field, what it holds and what it is to hold.
    pub fn save(&self, edits: &[(Value, &str, &str)]) -> Value {
        let edits =
            edits.iter().map(|(field, from, to)| json!({ "field": field, "from": from, "to": to }));
        self.ask(&json!({ "ask": "save", "edits": Vec::from_iter(edits) }))
    }

    /// As a page that has just been loaded gets it.
    pub fn news(&self) -> Value {
        self.send(&format!("GET {}", self.path), &self.own_headers(), "");
        self.ask(&json!({ "ask": "news", "version": 0 }))
    }

    pub fn press_ctrl_c(mut self) -> ExitStatus {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        self.process.wait().unwrap()
    }
}

impl Drop for RunningDesk {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
