//! What a user of kubectl expects of pipes, colour and Ctrl-C.

use crate::sandbox::{PROGRAM, Sandbox, run};

const DOCTOR: &str = "doctor --from examples/broken/cluster.yaml";

#[test]
fn version_gives_the_crates_version_as_text_and_json() {
    let sandbox = Sandbox::new();
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.olm("version -o json").stdout).unwrap();
    let (version, platform) = (env!("CARGO_PKG_VERSION"), json["platform"].as_str().unwrap());
    assert_eq!(json["version"], format!("v{version}"));
    assert_eq!(sandbox.olm("version").stdout, format!("kubectl-olm v{version} ({platform})\n"));
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(platform, "linux/amd64");
    }
}

#[test]
fn a_reader_that_has_left_changes_neither_stderr_nor_the_exit_code() {
    let sandbox = Sandbox::new();
    for (line, code) in [
        (DOCTOR, 1),
        ("explain codes -o json", 0),
        ("graph queue-operator --dir examples/catalog -o dot", 0),
        ("completion zsh", 0),
        ("__complete d", 0),
        ("--help", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = run(sandbox.command(PROGRAM).args(line.split(' ')).stdout(writer));
        assert_eq!((run.code, run.stderr.as_str()), (Some(code), ""), "{line}");
    }
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let sandbox = Sandbox::new();
    let has_colour = |flags: &[&str], variables: &[&str]| {
        let mut command = sandbox.command(PROGRAM);
        command.args(DOCTOR.split(' ')).args(flags).envs(variables.iter().map(|name| (name, "1")));
        let run = run(&mut command);
        assert_eq!((run.code, run.stderr.as_str()), (Some(1), ""));
        run.stdout.contains('\x1b')
    };
    assert!(!has_colour(&[], &[]));
    assert!(has_colour(&[], &["CLICOLOR_FORCE"]));
    assert!(!has_colour(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!has_colour(&["--color=never"], &["CLICOLOR_FORCE"]));
    assert!(has_colour(&["--color=always"], &["NO_COLOR"]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_snapshot_by_its_signal_and_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    let interrupt =
        |pid: &str| run(sandbox.command("sh").args(["-c", &format!("kill -INT {pid}")]));
    if interrupt("$$").code.is_some() {
        return eprintln!("left out: this test run ignores SIGINT, as a background job does");
    }
    let mute = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.log_in(&[("mute", mute.local_addr().unwrap())]);
    let count_files = || std::fs::read_dir(sandbox.path("")).unwrap().count();
    let before = count_files();

    let mut child = sandbox.command(PROGRAM).args(["snapshot", "case.tar.gz"]).spawn().unwrap();
    mute.set_nonblocking(true).unwrap();
    let _request = loop {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before it asked the cluster");
        match mute.accept() {
            Ok(request) => break request,
            Err(_) => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    };
    interrupt(&child.id().to_string());
    // A shell stops a loop only when the signal itself ended the program.
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(count_files(), before);
}
