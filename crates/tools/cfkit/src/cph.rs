//! Giving a submission to the cph-submit extension, which polls for one and presses Submit without asking.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use cfkit_judge::{Error, Result};
use cfkit_project::Link;
use serde_json::{Value, json};

use crate::http::{Refusal, Request, Server};
use crate::interrupt;

pub const PORT: u16 = 27121;

pub fn is_poll(request: &Request) -> bool {
    request.method == "GET" && request.path == "/getSubmit" && request.header("cph-submit") == Some("true")
}

/// The answer to a poll when there is nothing to submit.
pub fn nothing() -> Value {
    json!({ "empty": true })
}

pub fn job(link: &Link, language_id: u32, source: &str) -> Value {
    // The extension has permission for the main site alone, and finds the submit page from this URL.
    let url = link.on_main_site().url();
    json!({ "empty": false, "problemName": link.id(), "url": url, "sourceCode": source, "languageId": language_id })
}

/// Gives `job` to the first poll that comes before `timeout` or Ctrl-C, and to no other.
pub fn serve_once(server: Server, job: Value, timeout: Duration) -> Result<()> {
    let (sender, outcome) = mpsc::channel();
    let waiting = Arc::new(Mutex::new(Some(job)));
    let take = move || waiting.lock().expect("taking the job cannot panic").take();
    let withdraw = take.clone();
    server.serve(move |request, reply| match request {
        Ok(request) if is_poll(&request) => match take() {
            Some(job) => _ = sender.send(reply.json(&job)),
            None => _ = reply.json(&nothing()),
        },
        Ok(_) => reply.refuse(&Refusal::new("404 Not Found", "it is not cph-submit's")),
        Err(refusal) => reply.refuse(&refusal),
    });

    // A poll may take the job at the last moment.
    let at_last_moment = || withdraw().is_none().then(|| outcome.recv().expect("the server outlives us"));
    let sent = interrupt::wait_for(&outcome, timeout).or_else(at_last_moment).ok_or(Error::setup(
        format!("cph-submit did not ask for the file within {} s, so nothing was submitted", timeout.as_secs()),
        "open the browser that has the extension and try again, or leave out --cph and paste the file",
    ))?;
    sent.map_err(|cause| {
        Error::setup(
            format!("the connection to cph-submit broke: {cause}"),
            "look at your submissions before you try again",
        )
    })
}
