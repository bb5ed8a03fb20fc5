use std::process::Stdio;

use crate::{HOPELESS, Run, Sandbox, fewest};

#[test]
fn a_budget_stops_with_a_lower_bound() {
    let cases = [("--timeout 200ms", "time"), ("--strategy astar --max-memory 4MiB", "memory")];
    for (flags, reason) in cases {
        let arguments = format!("solve tiles - --heuristic manhattan --json {flags}");
        let json = fewest(&arguments, HOPELESS).exits(3).json();
        assert_eq!([&json["outcome"], &json["reason"]], ["stopped", reason]);
        assert!(json["cost"].is_null() && json["lower_bound"].as_u64().unwrap() > 0);
    }
    fewest("explore tiles - --max-memory 1MiB", HOPELESS).exits(3).prints("out of memory");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("many.txt"), "1 2 0 3\n".repeat(100)).unwrap();
    for arguments in ["solve jump 1 1", "solve tiles many.txt --batch", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).stderr(Stdio::piped()).output();
        assert_eq!(Run::from(output.unwrap()).exits(0).stderr, "");
    }
}

/// What a search that cannot finish in time prints if it is sent `signal`, and how it ends.
#[cfg(unix)]
fn interrupted(signal: &str, setup: &str, flags: &str) -> (String, std::process::ExitStatus) {
    use std::io::{BufRead, BufReader, Read};

    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("two.txt"), format!("1 2 3 0\n{HOPELESS}")).unwrap();
    let arguments = format!("solve tiles two.txt --batch --heuristic manhattan {flags}");
    let mut child =
        sandbox.command_after(setup, &arguments).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    // The first answer shows that the handler is in place.
    stdout.read_line(&mut text).unwrap();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    stdout.read_to_string(&mut text).unwrap();
    (text, child.wait().unwrap())
}

#[test]
#[cfg(unix)]
fn a_signal_stops_the_search_and_ctrl_c_then_ends_the_command() {
    use std::os::unix::process::ExitStatusExt;

    // No system grants a thread a stack of a petabyte.
    let without_threads = "export RUST_MIN_STACK=1000000000000000";
    let (killed, stopped) = ((None, Some(signal_hook::consts::SIGINT)), (Some(3), None));
    for (signal, setup, ending) in
        [("INT", ":", killed), ("TERM", ":", stopped), ("INT", without_threads, killed)]
    {
        for strategy in ["ida", "anytime"] {
            let (text, status) =
                interrupted(signal, setup, &format!("--timeout 1m --strategy {strategy}"));
            assert!(text.contains("Stopped (cancelled): any solution takes at least"), "{text}");
            assert_eq!((status.code(), status.signal()), ending);
        }
    }
}

#[test]
#[cfg(unix)]
fn an_abort_is_a_crash_and_no_clean_stop() {
    use std::os::unix::process::ExitStatusExt;

    let (_, status) = interrupted("ABRT", "ulimit -c 0", "--timeout 1m");
    assert_eq!(status.signal(), Some(signal_hook::consts::SIGABRT));
}
