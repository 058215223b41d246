//! `completion install`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::{PROGRAM, Run, Sandbox, run};

/// As krew installs it: a link in a folder on PATH.
fn linked() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("bin")).unwrap();
    symlink(PROGRAM, sandbox.path("bin/kubectl-olm")).unwrap();
    sandbox
}

fn install(sandbox: &Sandbox, flags: &[&str]) -> Run {
    let mut command = sandbox.command(PROGRAM);
    run(command.env("PATH", sandbox.path("bin")).args(["completion", "install"]).args(flags))
}

#[test]
fn both_shims_go_beside_the_link_and_answer() {
    let sandbox = linked();
    for _twice in 0..2 {
        assert_eq!(install(&sandbox, &[]).code, Some(0));
    }
    let ask =
        |shim| run(sandbox.command(sandbox.path(shim)).env("PATH", sandbox.path("bin")).arg("doc"));
    for shim in ["bin/kubectl_complete-olm", "bin/oc_complete-olm"] {
        assert!(ask(shim).stdout.starts_with("doctor\t"), "{shim}");
    }
    fs::remove_file(sandbox.path("bin/kubectl-olm")).unwrap();
    assert_eq!(ask("bin/oc_complete-olm").stderr, "");
}

#[test]
fn another_file_is_replaced_only_by_force_and_never_through_a_link() {
    let sandbox = linked();
    fs::write(sandbox.path("mine"), "mine").unwrap();
    symlink(sandbox.path("mine"), sandbox.path("bin/oc_complete-olm")).unwrap();
    let refused = install(&sandbox, &[]);
    assert_eq!(refused.code, Some(2));
    assert!(refused.stderr.contains("oc_complete-olm exists"), "{}", refused.stderr);
    assert!(!sandbox.path("bin/kubectl_complete-olm").exists());

    assert_eq!(install(&sandbox, &["--force"]).code, Some(0));
    assert_eq!(fs::read_to_string(sandbox.path("mine")).unwrap(), "mine");
    assert!(!sandbox.path("bin/oc_complete-olm").is_symlink());
}

#[test]
fn it_says_what_is_missing_from_path() {
    let off_path = install(&linked(), &["--dir", "elsewhere"]);
    assert!(off_path.stdout.contains("Add elsewhere to PATH"), "{}", off_path.stdout);
    let unlinked = install(&Sandbox::new(), &[]);
    assert!(unlinked.stderr.contains("kubectl-olm is not on PATH"), "{}", unlinked.stderr);
}
