use clap::CommandFactory;
use clap_complete::Shell;

use super::output::print;

/// Print the script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relata completions bash > ~/.local/share/bash-completion/completions/relata
  relata completions fish > ~/.config/fish/completions/relata.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
        print(&String::from_utf8(script)?)
    }
}
