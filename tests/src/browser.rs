//! A stand-in for the browser extensions, and the running `cfkit` that it talks to.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::ops::{Deref, DerefMut};
use std::process::Command;

use serde_json::{Value, json};

use crate::running::{PATIENCE, Running};

/// The body that Competitive Companion sends for a lone problem with these (input, output) samples.
pub fn task(url: &str, title: &str, samples: &[(&str, &str)]) -> Value {
    let tests: Vec<_> = samples.iter().map(|(input, output)| json!({ "input": input, "output": output })).collect();
    json!({
        "name": title, "group": "Codeforces - Practice Round", "url": url, "interactive": false,
        "memoryLimit": 128, "timeLimit": 3000, "tests": tests, "testType": "single",
        "input": { "type": "stdin" }, "output": { "type": "stdout" }, "batch": { "id": url, "size": 1 },
    })
}

/// A problem as Codeforces marks it up. `input` and `output` are the HTML of those sections.
pub fn statement(title: &str, input: &str, output: &str, samples: &[(&str, &str)]) -> String {
    let sample = |(input, output): &(&str, &str)| {
        format!(r#"<div class="input"><pre>{input}</pre></div><div class="output"><pre>{output}</pre></div>"#)
    };
    let samples: String = samples.iter().map(sample).collect();
    format!(
        r#"<div class="problem-statement"><div class="header"><div class="title">{title}</div>
        <div class="time-limit"><div class="property-title">time limit per test</div>3 seconds</div>
        <div class="memory-limit"><div class="property-title">memory limit per test</div>64 megabytes</div>
        <div class="input-file"><div class="property-title">input</div>standard input</div>
        <div class="output-file"><div class="property-title">output</div>standard output</div></div>
        <div><p>You are given a list.</p></div>
        <div class="input-specification"><div class="section-title">Input</div>{input}</div>
        <div class="output-specification"><div class="section-title">Output</div><p>{output}</p></div>
        <div class="sample-tests"><div class="sample-test">{samples}</div></div></div>"#
    )
}

/// A `cfkit` that serves on a port of its own choosing. It is killed when dropped.
pub struct Serving {
    running: Running,
    port: u16,
}

impl Serving {
    /// Starts the command with `--port 0`, and waits for it to name its port.
    pub fn start(mut command: Command) -> Self {
        command.args(["--port", "0"]);
        let mut running = Running::start(command);
        let line = running.wait_for("localhost:");
        let after = line.split_once("localhost:").unwrap().1;
        Self { running, port: after.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap() }
    }

    /// Waits for it to end with this exit code, and returns all that it printed.
    #[track_caller]
    pub fn exits(self, code: i32) -> String {
        self.running.exits(code)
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

impl Deref for Serving {
    type Target = Running;

    fn deref(&self) -> &Running {
        &self.running
    }
}

impl DerefMut for Serving {
    fn deref_mut(&mut self) -> &mut Running {
        &mut self.running
    }
}
