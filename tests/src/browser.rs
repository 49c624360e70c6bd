//! A stand-in for the browser extensions, and the running `cfkit` that it talks to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Long enough for a cold build on a busy machine. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(600);

/// The body that Competitive Companion sends for a lone problem with these (input, output) samples.
pub fn task(url: &str, title: &str, samples: &[(&str, &str)]) -> Value {
    let tests: Vec<_> = samples.iter().map(|(input, output)| json!({ "input": input, "output": output })).collect();
    json!({
        "name": title, "group": "Codeforces - Practice Round", "url": url, "interactive": false,
        "memoryLimit": 128, "timeLimit": 3000, "tests": tests, "testType": "single",
        "input": { "type": "stdin" }, "output": { "type": "stdout" }, "batch": { "id": url, "size": 1 },
    })
}

/// A `cfkit` that serves on a port of its own choosing. It is killed when dropped.
pub struct Serving {
    child: Child,
    lines: Receiver<String>,
    port: u16,
    /// What it has printed so far, on either stream.
    log: String,
}

impl Serving {
    /// Starts the command with `--port 0`, and waits for it to name its port.
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.args(["--port", "0"]).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap();
        drop(command);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let mut serving = Self { child, lines, port: 0, log: String::new() };
        let line = serving.wait_for("localhost:");
        let after = line.split_once("localhost:").unwrap().1;
        serving.port = after.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap();
        serving
    }

    /// Reads on to the next line that contains `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            let Some(line) = self.next_line() else { panic!("it ended without saying {text:?}\n{}", self.log) };
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Waits for it to end with this exit code, and returns all that it printed.
    #[track_caller]
    pub fn exits(mut self, code: i32) -> String {
        while self.next_line().is_some() {}
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.log);
        std::mem::take(&mut self.log)
    }

    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                self.log += &format!("{line}\n");
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("it has gone silent\n{}", self.log),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// Sends any bytes, and returns the status code and body of the response.
    pub fn send(&self, request: impl AsRef<[u8]>) -> (u16, String) {
        let (mut stream, mut response) = (self.connect(), String::new());
        stream.write_all(request.as_ref()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
    }

    /// Sends a POST with these header lines, and returns the status code.
    pub fn post(&self, headers: &[&str], body: &str) -> u16 {
        self.send(format!(
            "POST / HTTP/1.1\r\n{}\r\nContent-Length: {}\r\n\r\n{body}",
            headers.join("\r\n"),
            body.len()
        ))
        .0
    }

    /// Sends a problem as Competitive Companion does.
    #[track_caller]
    pub fn click(&self, task: &Value) {
        let headers = ["Host: localhost", "Origin: chrome-extension://abc", "Content-Type: application/json"];
        assert_eq!(self.post(&headers, &task.to_string()), 200);
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
