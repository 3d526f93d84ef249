//! Help, completions, signals and pipes.

use std::process::Stdio;

use crate::support::{Outcome, Scratch, case};

#[test]
fn every_command_has_examples_in_its_help_and_is_completed() {
    let scratch = Scratch::new();
    let help = scratch.succeed(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"match") && help.contains("Examples:"));
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| scratch.succeed(&["completions", shell]).stdout);
    assert!(scripts.iter().all(|script| script.contains("input-alignment")));
    for command in commands {
        let help = scratch.succeed(&[command, "--help"]).stdout;
        assert!(help.split_once("Example").is_some_and(|(_, examples)| examples.contains(command)), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)));
    }
}

#[test]
fn quiet_leaves_only_warnings_and_a_log_has_no_bars() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("transport"));
    let (loud, quiet) =
        (scratch.succeed(&["match", &source, &target]), scratch.succeed(&["match", &source, &target, "-q"]));
    assert!(loud.stderr.contains("correspondences") && !loud.stderr.contains(['\r', '\x1b']));
    assert_eq!((quiet.stdout, &*quiet.stderr), (loud.stdout, ""));
    let warned = scratch.succeed(&["--quiet", "match", &target, &source, "--input-alignment", &reference]).stderr;
    assert!(warned.starts_with("warning: ") && warned.contains("seem to be swapped"), "{warned}");
}

#[test]
fn a_closed_pipe_is_no_failure_and_the_page_is_still_written() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    for arguments in [
        &["completions", "bash"][..],
        &["match", &source, &target, "-q", "--report", "page.html"],
        &["classify", "apple", "fruit", "-o", "-"],
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let outcome = Outcome::of(scratch.command(arguments).stdout(closed));
        assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
    }
    assert!(scratch.read("page.html").ends_with("</html>\n"));
}

/// Sends a signal to a match that is waiting for its input alignment, and then closes that input.
#[cfg(unix)]
fn signalled(scratch: &Scratch, launcher: &str, signal: &str, is_fatal: bool) -> Option<i32> {
    use std::io::Write;
    use std::process::Command;

    let [source, target, reference] = case("transport");
    let mut command = Command::new(launcher);
    command.current_dir(scratch.path("")).args([env!("CARGO_BIN_EXE_relata"), "match", &source, &target]);
    command.args(["--input-alignment", "-", "-o", "out.rdf"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so that the program is up and reading by the time this returns.
    input.write_all(&[std::fs::read(reference).unwrap(), vec![b'\n'; 2 << 20]].concat()).unwrap();
    send(signal, &child);
    let _open = is_fatal.then_some(input);
    child.wait().unwrap().code()
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_work_and_leaves_the_old_result_alone() {
    let scratch = Scratch::new();
    scratch.write("out.rdf", "earlier work");
    let code = signalled(&scratch, "env", "TERM", true);
    // Where the tests themselves run with a signal ignored, the system's own handling stays.
    assert!(matches!(code, Some(130) | None), "{code:?}");
    assert_eq!((&*scratch.read("out.rdf"), std::fs::read_dir(scratch.path("")).unwrap().count()), ("earlier work", 1));
}

#[cfg(unix)]
#[test]
fn work_under_nohup_outlives_a_hangup() {
    let scratch = Scratch::new();
    assert_eq!(signalled(&scratch, "nohup", "HUP", false), Some(0));
    assert!(scratch.read("out.rdf").contains("<Cell>"));
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
