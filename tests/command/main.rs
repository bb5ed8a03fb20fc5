//! The real `fewest` program.

mod anytime;
mod batches;
mod compare_and_explore;
mod experiments;
mod input;
#[cfg(target_os = "linux")]
mod limits;
mod lists;
mod outputs;
mod pruning;
mod solitaire;
mod solve;
mod stopping;
mod strategies;
mod tables;
mod traces;
mod twisty;

use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const FEWEST: &str = env!("CARGO_BIN_EXE_fewest");

/// Fourteen moves from the goal.
const EIGHT: &str = "8 1 3\n4 0 2\n7 6 5\n";
/// A 24-puzzle that no test's budget can solve.
const HOPELESS: &str = "24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0";

/// A folder to run in, with a cache of its own.
struct Sandbox(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(FEWEST);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("FEWEST_CACHE_DIR", self.path("cache")).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs it from a shell, after `setup`.
    #[cfg(unix)]
    fn command_after(&self, setup: &str, arguments: &str) -> std::process::Command {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" {arguments}"), FEWEST]);
        shell.current_dir(&self.0).env("FEWEST_CACHE_DIR", self.path("cache"));
        shell.env_remove("CLICOLOR_FORCE");
        shell
    }

    #[cfg(unix)]
    fn run_after(&self, setup: &str, arguments: &str) -> Run {
        self.command_after(setup, arguments).output().unwrap().into()
    }

    fn run(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Run {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // It reads all of its input before it prints, or exits without reading any.
        let _ = child.stdin.take().unwrap().write_all(&stdin.into());
        child.wait_with_output().unwrap().into()
    }
}

fn fewest(arguments: &str, stdin: impl Into<Vec<u8>>) -> Run {
    Sandbox::new().run(arguments, stdin)
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("it was killed"), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "{}", self.stdout);
        self
    }

    #[track_caller]
    fn remarks(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{}", self.stderr);
        self
    }

    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
