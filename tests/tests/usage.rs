//! Help, and the exit code for wrong usage.

use cfkit_tests::{Scratch, checkout, printing};

fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.cfkit(&["--help"]).exits(0).says("Examples:").stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let names: Vec<_> = names.map(str::to_owned).collect();
    assert!(names.contains(&"submit".to_owned()), "{help}");
    names
}

#[test]
fn help_has_examples() {
    let scratch = Scratch::empty();
    for command in commands(&scratch) {
        scratch.cfkit(&[&command, "--help"]).exits(0).says(&format!("Examples:\n  cfkit {command} "));
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let (scratch, manual) = (Scratch::empty(), std::fs::read_to_string(checkout().join("docs/commands.md")).unwrap());
    for command in commands(&scratch) {
        assert!(manual.contains(&format!("\n## {command}\n")), "{command}");
        let help = scratch.cfkit(&[&command, "--help"]).stdout;
        let words = help.split_whitespace().map(|word| word.trim_end_matches([',', '.', ';']));
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(manual.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}

#[test]
fn an_unknown_command_is_a_usage_error() {
    Scratch::empty().cfkit(&["frobnicate"]).exits(2).says("--help");
}

#[test]
fn every_shell_gets_a_script() {
    let scratch = Scratch::empty();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        scratch.cfkit(&["completions", shell]).exits(0).says("CFKIT_COMPLETE");
    }
    scratch.cfkit(&["completions", "zsh"]).says("compinit");
    scratch.cfkit(&["completions", "cmd"]).exits(2).says("powershell");
}

#[cfg(target_os = "linux")] // It needs bash 4.
#[test]
fn bash_completes_commands_flags_and_problems() {
    let scratch = Scratch::with("-- Cargo.toml\n[workspace]\nmembers = ['p/*']\n");
    scratch.cfkit(&["new", "7C2", "7D"]).exits(0);
    std::fs::create_dir(scratch.path("my tools")).unwrap();
    cfkit_tests::run(scratch.command("cp").arg(cfkit_tests::cfkit()).arg("my tools")).exits(0);
    let script = cfkit_tests::run(scratch.command(scratch.path("my tools/cfkit")).args(["completions", "bash"]));
    scratch.write("script", script.stdout);
    for (words, offered) in [("sub", "submit"), ("test --wa", "--watch"), ("test c", "c2 cf7c2 cf7d")] {
        let script = format!(
            "source ./script; COMP_WORDS=(cfkit {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _clap_complete_cfkit cfkit \"${{COMP_WORDS[-1]}}\"; echo -n ${{COMPREPLY[*]}}"
        );
        let completed = cfkit_tests::run(scratch.command("bash").args(["-c", &script]));
        assert_eq!(completed.stdout, offered, "{completed}");
    }
}

#[test]
fn a_setting_that_is_not_text_stops_only_what_needs_it() {
    let scratch = Scratch::with_package("[workspace.metadata.cfkit]\neditor = false\nrustc = 1.89", &printing("3"));
    scratch.cfkit(&["test"]).exits(0);
    scratch.cfkit(&["add", "brute"]).exits(0).says("`editor` is not text");
    scratch.cfkit(&["bundle"]).exits(2).says("`rustc` is not text");
}
