//! `cfkit test --watch`.

use cfkit_tests::{Scratch, printing};

#[test]
fn each_save_of_the_solution_a_library_a_sample_or_the_checker_is_judged() {
    let main = "fn main() { println!(\"{}\", kit::N) }";
    let scratch = Scratch::with_package("[dependencies]\nkit.path = 'kit'", main);
    scratch.add("-- kit/Cargo.toml\n[package]\nname = 'kit'\n-- kit/src/lib.rs\npub const N: u8 = 3;");
    let mut watch = scratch.start(&["test", "--watch"]);
    watch.wait_for("1 of 1 accepted");

    scratch.write("kit/src/lib.rs", "pub const N: u8 = 4;");
    watch.wait_for("found `4`");
    // Twice, since a watch on the file itself would end with the first rename.
    for text in ["55", "666"] {
        scratch.replace_with_older("src/main.rs", &printing(text));
        watch.wait_for(&format!("found `{text}`"));
    }
    scratch.write("src/main.rs", "fn main() {");
    watch.wait_for("does not compile");
    scratch.write("src/main.rs", printing("3"));
    scratch.add("-- samples/2.in\n-- samples/2.out\n3\n");
    watch.wait_for("2 of 2 accepted");

    scratch.edit("Cargo.toml", "[dependencies]", "checker = 'check.rs'\n[dependencies]");
    watch.wait_for("there is no check.rs");
    scratch.write("check.rs", "fn main() { eprintln!(\"not so\"); std::process::exit(1) }");
    watch.wait_for("not so");
}

#[test]
fn a_module_outside_the_package_is_watched_and_a_checkers_log_is_not() {
    let scratch = Scratch::with("-- shared.rs\npub const N: u8 = 3;\n-- p/samples/1.in\n-- p/samples/1.out\n3\n");
    scratch.write("p/Cargo.toml", "[package]\nname = 'p'\nedition = '2024'\nmetadata.cfkit.checker = 'check.rs'");
    scratch
        .write("p/src/main.rs", "#[path = \"../../shared.rs\"] mod shared;\nfn main() { println!(\"{}\", shared::N) }");
    let log_output = "let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        let log = std::fs::read_to_string(\"log.txt\").unwrap_or_default();
        std::fs::write(\"log.txt\", log + &output).unwrap();";
    scratch.write("p/check.rs", format!("fn main() {{ {log_output} }}"));
    let mut watch = scratch.start(&["test", "p/src/main.rs", "--watch"]);
    watch.wait_for("watching");
    scratch.replace_with_older("shared.rs", "pub const N: u8 = 44;");
    watch.wait_for("watching");
    assert!(scratch.read("p/log.txt").starts_with("3\n44\n"));
}

#[test]
fn at_the_root_it_judges_the_problem_that_is_saved_and_nothing_else() {
    let scratch = Scratch::with("-- Cargo.toml\n[package]\nname = 'round'\nedition = '2024'\n");
    for name in ["a", "b"] {
        scratch.add(&format!("-- samples/{name}/1.in\n-- samples/{name}/1.out\n3\n"));
        scratch.write(format!("src/bin/{name}.rs"), printing("3"));
    }
    let mut watch = scratch.start(&["test", "--watch"]);
    watch.wait_for("watching");
    for name in ["a", "b"] {
        scratch.write("src/bin/.a.rs.swp", name);
        scratch.replace_with_older(&format!("samples/{name}/1.out"), "44");
        assert_eq!(watch.wait_for("round"), format!("round --bin {name}"));
        watch.wait_for("watching");
    }
    watch.interrupt();
    assert_eq!(watch.exits(130).matches("watching").count(), 3);
}
