//! `cfkit listen`: problem crates from the Competitive Companion extension.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use cfkit_judge::{Error, Result};
use cfkit_project::{Workspace, build};
use serde_json::json;

use crate::companion::Task;
use crate::http::{Refusal, Request, Server};
use crate::scaffold::{self, Outcome};
use crate::selection::Selection;
use crate::statement::clean_title;
use crate::ui::{self, println};
use crate::{cph, editor};

/// Take problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit listen                 then click the extension's green plus on a problem or a contest
  cfkit listen --once          get the terminal back after one click
  cfkit listen --port 10045    when another tool has the usual port

Sending a problem again adds what is missing, and changes nothing that is there.")]
pub struct Args {
    /// The port on localhost; 0 takes any free one
    #[arg(long, value_name = "P", default_value_t = 10043)]
    port: u16,

    /// Stop after one problem or contest
    #[arg(long)]
    once: bool,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let if_taken =
        "stop the other listener, or pass another port that the extension sends to: --port 10045, 10042 or 6174";
    let server = Server::bind(args.port, if_taken)?;
    println!("listening on localhost:{}; click Competitive Companion on a problem or a contest", server.port);

    // The extension waits half a second and never retries, so its request is answered first and acted on here.
    let (sender, inbox) = mpsc::channel();
    let sender = Mutex::new(sender);
    server.serve(move |request, reply| {
        let task = match request {
            // cph-submit polls one of the extension's ports all the time.
            Ok(request) if cph::is_poll(&request) => {
                let _ = reply.json(&cph::nothing());
                return;
            }
            request => request.and_then(|request| read_task(&request)),
        };
        // The answer makes the extension send the next problem. Without the lock, that one could be queued first.
        let sender = sender.lock().unwrap_or_else(PoisonError::into_inner);
        match &task {
            Ok(_) => _ = reply.json(&json!({})),
            Err(refusal) => reply.refuse(refusal),
        }
        let _ = sender.send(task);
    });

    let mut cold = !args.once;
    let mut batches: HashMap<String, Tally> = HashMap::new();
    for task in inbox {
        let task = match task {
            Ok(task) => task,
            Err(refusal) => {
                ui::warning(format!("refused a request: {}", clean_title(&refusal.reason)));
                continue;
            }
        };
        let (id, size) = task.batch.clone().map_or((String::new(), 1), |batch| (batch.id, batch.size));
        let mut tally = batches.remove(&id).unwrap_or_default();
        tally.arrived += 1;
        match scaffold::receive(&task.into_statement()) {
            Ok(received) => {
                if received.outcome == Outcome::Created && tally.first_created.is_none() {
                    if !args.once {
                        editor::open_beside(&workspace, &received.source);
                    }
                    tally.first_created = Some(received.source.clone());
                }
                if std::mem::take(&mut cold) {
                    thread::spawn(move || warm_up(&received.source));
                }
            }
            Err(error) => {
                ui::error(&error);
                tally.lost += 1;
            }
        }
        if tally.arrived < size {
            batches.insert(id, tally);
            continue;
        }
        let outcome = tally.report();
        if args.once {
            tally.first_created.inspect(|source| editor::open_and_wait(&workspace, source));
            return outcome;
        }
        outcome.unwrap_or_else(|error| ui::error(&error));
    }
    Ok(())
}

fn read_task(request: &Request) -> Result<Task, Refusal> {
    if request.method != "POST" {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    let media_type = request.header("content-type").and_then(|value| value.split(';').next()).unwrap_or_default();
    if !media_type.trim().eq_ignore_ascii_case("application/json") {
        return Err(Refusal::new("415 Unsupported Media Type", "its Content-Type is not application/json"));
    }
    Task::parse(&request.body).map_err(Refusal::malformed)
}

/// Compiles the dependencies while the user reads the statement. A failure is left for `cfkit test` to explain.
fn warm_up(source: &Path) {
    if Selection::of_path(source).one().is_ok_and(|problem| build::warm_up(&problem)) {
        println!("the dependencies are compiled");
    }
}

/// How one click's problems have fared.
#[derive(Default)]
struct Tally {
    arrived: usize,
    lost: usize,
    /// The one that the editor opens.
    first_created: Option<PathBuf>,
}

impl Tally {
    fn report(&self) -> Result<()> {
        let Self { arrived, lost, .. } = *self;
        if lost > 0 {
            return Err(Error::setup(format!("{lost} of {arrived} could not be saved"), "fix that, and click again"));
        }
        if arrived > 1 {
            println!("all {arrived} problems are here");
        }
        Ok(())
    }
}
