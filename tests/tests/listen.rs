//! `cfkit listen`, against a stand-in for Competitive Companion.

use std::io::Write;
use std::net::TcpListener;

use cfkit_tests::{Scratch, run, task};
use serde_json::{Value, json};

const WORKSPACE: &str = "-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['p/*']\n";
const URL: &str = "https://codeforces.com/contest/7/problem/A";
const JSON: &str = "Content-Type: application/json";

/// Sends problems as one click does, and returns what the listener printed.
fn click(scratch: &Scratch, tasks: &[Value]) -> String {
    let listener = scratch.serve_in("", &["listen", "--once"]);
    for mut task in tasks.iter().cloned() {
        task["batch"] = json!({ "id": "one click", "size": tasks.len() });
        listener.click(&task);
    }
    listener.exits(0)
}

/// Each package's metadata, as Cargo reads it, in order of name.
fn packages(scratch: &Scratch) -> Vec<Value> {
    let metadata = scratch.cargo(&["metadata", "--no-deps", "--format-version=1"]).exits(0).stdout;
    let mut packages = serde_json::from_str::<Value>(&metadata).unwrap()["packages"].as_array().unwrap().clone();
    packages.sort_by_key(|package| package["name"].to_string());
    packages
}

#[test]
fn a_contest_arrives_with_its_samples_and_settings() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let page = "https://codeforces.com/contest/7/problems?locale=ru";
    let plain = task(page, "A. Чётность", &[("2\n", "YES\n"), ("3\n", "No\n")]);
    let mut files = task(page, "B1. Files", &[("5\n", "0.5\n")]);
    files["input"] = json!({ "type": "file", "fileName": "b.in" });
    files["output"] = json!({ "type": "file", "fileName": "b.out" });
    let mut interactive = task(page, "C. Guess", &[]);
    interactive["interactive"] = json!(true);

    let log = click(&scratch, &[plain, files, interactive]);
    for text in ["cf7a: the samples say YES or NO", "cf7b1: the answers have decimals", "all 3 problems"] {
        assert!(log.contains(text), "{log}");
    }
    let packages = packages(&scratch);
    assert_eq!(packages[0]["description"], "A. Чётность");
    let settings = |index: usize| &packages[index]["metadata"]["cfkit"];
    assert_eq!(*settings(0), json!({ "url": URL, "time-limit-ms": 3000, "memory-limit-mb": 128, "checker": "yes-no" }));
    assert_eq!((&settings(1)["input-file"], &settings(1)["output-file"]), (&json!("b.in"), &json!("b.out")));
    assert_eq!(settings(2)["interactive"], true);
    assert_eq!(scratch.list("p/cf7a/samples"), ["1.in", "1.out", "2.in", "2.out"]);
    assert_eq!(scratch.read("p/cf7a/samples/2.out"), "No\n");

    scratch.cargo(&["build"]).exits(0).never_says("warning");
    scratch.write("b.in", "5\n");
    run(&mut scratch.command(scratch.target_dir().join("debug/cf7b1"))).exits(0);
    assert_eq!(scratch.read("b.out"), "5\n");
}

#[test]
fn sending_again_adds_what_is_missing_and_changes_nothing() {
    let own = r#"
-- p/moved/Cargo.toml
[package]
name = "cf7a" # mine

[package.metadata.cfkit]
time-limit-ms = 9000
checker = "tokens"
-- p/moved/src/main.rs
// my solution
-- p/moved/samples/1.in
mine
-- p/moved/samples/2.out
an answer without an input
-- p/moved/samples/edited.in
2
-- p/moved/samples/edited.out
corrected
-- p/broken/Cargo.toml
[half typed
"#;
    let scratch = Scratch::with_usual_profile(&format!("{WORKSPACE}{own}"));
    scratch.write("p/moved/samples/typed.in", "\u{feff}3 \r\n");
    let problem = [task(URL, "A. Again", &[("1\n", "YES\n"), ("2\n", "NO\n"), ("3\n", "NO\n")])];

    let log = click(&scratch, &problem);
    for text in ["updated cf7a", "`time-limit-ms = 3000`; your own value", "edited.out differs"] {
        assert!(log.contains(text), "{log}");
    }
    assert!(click(&scratch, &problem).contains("kept cf7a"));

    for (path, contents) in cfkit_tests::fixture_files(own) {
        let now = scratch.read(path);
        match path {
            "p/moved/Cargo.toml" => assert!(contents.lines().all(|line| now.contains(line)), "{now}"),
            _ => assert_eq!(now, contents),
        }
    }
    assert!(scratch.read("p/moved/Cargo.toml").contains("memory-limit-mb = 128"));
    let samples = ["1.in", "2.out", "3.in", "3.out", "edited.in", "edited.out", "typed.in", "typed.out"];
    assert_eq!(scratch.list("p/moved/samples"), samples);
    assert_eq!(scratch.read("p/moved/samples/3.in"), "1\n");
}

#[test]
fn two_runs_streams_in_other_words_and_a_damaged_sample_are_noticed() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let mut problem = task(URL, "A. Twice", &[("first\n<b>1\n", "x\n"), ("second\nx\n", "1\n")]);
    problem["input"] = json!({ "type": "file", "fileName": "Standard input" });
    problem["output"] = json!({ "type": "file", "fileName": "стандартный поток вывода" });
    let log = click(&scratch, &[problem.clone()]);
    assert!(log.contains("cfkit add relay") && !log.contains("warning"), "{log}");
    let settings = json!({ "url": URL, "time-limit-ms": 3000, "memory-limit-mb": 128, "run-twice": true });
    assert_eq!(packages(&scratch)[0]["metadata"]["cfkit"], settings);

    problem["tests"][0]["input"] = json!("first\n1\n");
    assert!(click(&scratch, &[problem]).contains("1.in is not on the page"));
}

#[test]
fn text_from_a_page_stays_text() {
    let template = "// {{title}}\n/* {{title}} {{url}} */\nfn main() { println!(\"{{title}} {{url}}\"); }\n";
    let scratch = Scratch::with_usual_profile(&format!(
        "{WORKSPACE}metadata.cfkit.template = 'start.rs'\n-- start.rs\n{template}"
    ));
    let odd = "../../x\"'''\n[lib]\r*/ oops /* {} {{url}} \\ \u{202e}\u{1b}[2J";
    let mut problem = task(&format!("https://example.org/{odd}"), odd, &[]);
    problem["group"] = json!(odd);
    problem["input"] = json!({ "type": "file", "fileName": odd });

    let log = click(&scratch, &[problem]);
    assert!(!log.contains(['\u{1b}', '\u{202e}']), "{log}");
    assert_eq!(scratch.list(""), ["Cargo.lock", "Cargo.toml", "p", "start.rs"]);
    assert_eq!(scratch.list("p"), ["xliboopsurl2j-x-lib-oops-url-2j"]);
    assert_eq!(packages(&scratch)[0]["description"], "../../x\"''' [lib] */ oops /* {} {{url}} \\ [2J");
    scratch.cargo(&["build"]).exits(0);
}

#[test]
fn namesakes_from_another_judge_get_a_crate_each() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let tasks = ["1", "2", "1"].map(|number| {
        let mut task = task(&format!("https://judge.example/task/{number}"), "Two Sets", &[(number, number)]);
        task["group"] = json!("CSES - Problem Set");
        task
    });
    click(&scratch, &tasks);
    assert_eq!(scratch.list("p"), ["cses-two-sets", "cses-two-sets-2"]);
    assert_eq!(scratch.read("p/cses-two-sets-2/samples/1.in"), "2");
    assert_eq!(scratch.list("p/cses-two-sets/samples"), ["1.in", "1.out"]);
}

#[test]
fn problems_are_saved_in_the_order_that_they_are_sent() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let page = |contest| format!("https://codeforces.com/contest/{contest}/problem/A");
    let log = click(&scratch, &Vec::from_iter((1..=40).map(|contest| task(&page(contest), "A. Next", &[]))));
    let created: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("created ")?.split(' ').next()).collect();
    assert_eq!(created, Vec::from_iter((1..=40).map(|contest| format!("cf{contest}a"))));
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_the_listener_goes_on() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let mut listener = scratch.serve_in("", &["listen"]);
    let body = task(URL, "A. Refused", &[]).to_string();

    let mut slow = listener.connect();
    slow.write_all(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{").unwrap();
    let _idle = listener.connect();

    for (headers, status) in [
        (&["Host: localhost", JSON, "Origin: https://example.org"][..], 403),
        (&["Host: localhost", JSON, "Origin: http://localhost:8000"], 403),
        (&["Host: localhost", JSON, "Origin: null"], 403),
        (&["Host: rebound.example.org", JSON], 403),
        (&[JSON], 403),
        (&["Host: localhost", "Content-Type: text/plain"], 415),
        (&["Host: localhost", JSON, "Transfer-Encoding: chunked"], 411),
    ] {
        assert_eq!(listener.post(headers, &body), status, "{headers:?}");
    }
    for body in ["", "{", "[]", "{\"name\": 1}", &"[".repeat(100_000)] {
        assert_eq!(listener.post(&["Host: localhost", JSON], body), 400);
    }
    assert_eq!(listener.post(&["Host: localhost", JSON], &" ".repeat(17 << 20)), 413);
    assert_eq!(listener.send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n").0, 400);
    assert_eq!(listener.send(format!("POST / HTTP/1.1\r\nA: {}", "a".repeat(100_000))).0, 400);
    assert_eq!(listener.send(b"\x16\x03\x01\xff\n").0, 400);
    assert_eq!(listener.send("OPTIONS / HTTP/1.1\r\nHost: localhost\r\n\r\n").0, 405);
    let poll = listener.send("GET /getSubmit HTTP/1.1\r\nHost: localhost\r\ncph-submit: true\r\n\r\n");
    assert_eq!(poll, (200, r#"{"empty":true}"#.to_owned()));

    for (index, headers) in [
        ("B", &["host: 127.0.0.1:1", "content-type: Application/JSON; charset=utf-8"][..]),
        ("C", &["Host: [::1]:10043", JSON, "Origin: moz-extension://1234"]),
    ] {
        let body = task(&format!("https://codeforces.com/contest/7/problem/{index}"), "Taken", &[]).to_string();
        assert_eq!(listener.post(headers, &body), 200);
        listener.wait_for(if index == "B" { "the dependencies are compiled" } else { "created" });
    }
    assert_eq!(scratch.list("p"), ["cf7b", "cf7c"]);
    scratch.cargo(&["build", "-p", "cf7c"]).exits(0).says("Compiling cf7c").never_says("Compiling proconio");
}

#[test]
fn one_problem_that_cannot_be_saved_does_not_lose_the_others() {
    let scratch = Scratch::with_usual_profile(&format!("{WORKSPACE}-- p/cf7a/in-the-way\n"));
    let listener = scratch.serve_in("", &["listen", "--once"]);
    for title in ["A. Lost", "B. Saved"] {
        let mut task = task("https://codeforces.com/contest/7/problems", title, &[]);
        task["batch"]["size"] = json!(2);
        listener.click(&task);
    }
    assert!(listener.exits(2).contains("1 of 2 could not be saved"));
    assert!(scratch.path("p/cf7b/src/main.rs").exists());
}

#[test]
fn a_port_in_use_is_named_with_the_way_out() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    Scratch::with_usual_profile(WORKSPACE)
        .cfkit(&["listen", "--port", &port])
        .exits(2)
        .says("is in use")
        .says("--port 10045");
}

#[test]
fn an_interactive_problems_transcript_does_not_come_back() {
    let scratch = Scratch::with_usual_profile(WORKSPACE);
    let mut problem = task(URL, "A. Guess", &[("<\n", "? 5\n! 4\n")]);
    problem["interactive"] = json!(true);
    assert!(click(&scratch, &[problem.clone()]).contains("the sample is a transcript"));
    assert!(!scratch.read("p/cf7a/src/main.rs").contains("fastout"));
    scratch.write("p/cf7a/samples/1.in", "4\n");
    std::fs::remove_file(scratch.path("p/cf7a/samples/1.out")).unwrap();
    assert!(click(&scratch, &[problem]).contains("kept cf7a"));
    assert_eq!(scratch.list("p/cf7a/samples"), ["1.in"]);
}
