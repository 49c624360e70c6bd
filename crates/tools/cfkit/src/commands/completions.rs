//! `cfkit completions`: a script by which a shell asks cfkit what may come next, so that it knows the problems too.

use cfkit_judge::Result;
use cfkit_project::files;
use clap::builder::PossibleValuesParser;
use clap_complete::env::Shells;

use crate::ui;

/// Set by the script when it calls cfkit.
pub const VARIABLE: &str = "CFKIT_COMPLETE";

/// Print a script that completes commands, flags and problems with Tab
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit completions powershell | Out-String | Invoke-Expression   put this line in $PROFILE
  eval \"$(cfkit completions bash)\"                                in ~/.bashrc
  eval \"$(cfkit completions zsh)\"                                 in ~/.zshrc
  cfkit completions fish | source                                 in ~/.config/fish/config.fish")]
pub struct Args {
    #[arg(value_parser = PossibleValuesParser::new(Shells::builtins().names()))]
    shell: String,
}

pub fn run(Args { shell }: Args) -> Result<()> {
    let shells = Shells::builtins();
    let completer = shells.completer(&shell).expect("clap has checked the name");
    // The script calls cfkit by its name if the PATH leads to this one, or else by its full path.
    let ours = std::env::current_exe().unwrap_or("cfkit".into());
    let is_on_path = which::which("cfkit").is_ok_and(|found| files::is_same(&found, &ours));
    let command = if is_on_path { "cfkit".into() } else { ours.to_string_lossy() };
    let mut script = Vec::new();
    completer.write_registration(VARIABLE, "cfkit", "cfkit", &command, &mut script).expect("a Vec takes any write");
    let script = String::from_utf8_lossy(&script);
    let script = match &*shell {
        // clap quotes the path, and then puts double quotes around that.
        "bash" => shlex::try_quote(&command).map_or(script.to_string(), |it| script.replace(&format!("\"{it}\""), &it)),
        "zsh" => format!("(( $+functions[compdef] )) || {{ autoload -Uz compinit && compinit }}\n{script}"),
        _ => script.into_owned(),
    };
    ui::print_bytes(script.as_bytes());
    Ok(())
}
