//! Input past a stated limit is refused in words that name the limit.

use kubectl_olm::source::{dump, limits};

use crate::support::files::{self, yaml};
use crate::support::objects::{self, healthy};
use crate::support::plugin;
use crate::{open_bytes, read};

fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", open_bytes(bytes).err().unwrap())
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| {
        format!("{}notes: {}{}\n", yaml(&objects::catalog()), "[".repeat(depth), "]".repeat(depth))
    };
    assert!(open_bytes(nested(limits::DEPTH - 2).as_bytes()).is_ok());
    assert!(refusal(nested(limits::DEPTH + 1).as_bytes()).contains("nested more than 100"));
    assert!(refusal("[".repeat(100_000).as_bytes()).contains("nested more than 100"));
}

#[test]
fn aliases_work_but_cannot_multiply() {
    let levels = |count: usize| {
        let level =
            |n: usize| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(", "));
        format!(
            "{}l0: &l0 x\n{}",
            yaml(&objects::catalog()),
            String::from_iter((1..=count).map(level))
        )
    };
    assert!(open_bytes(levels(2).as_bytes()).is_ok());
    let refusal = refusal(levels(12).as_bytes());
    assert!(refusal.contains("aliases"), "{refusal}");
}

/// Each item is parsed alone and stays in memory, so a budget for each document would not do.
#[test]
fn aliases_cannot_multiply_the_items_of_a_list() {
    let copies = String::from_iter((0..50).map(|n| format!("      a{n}: *text\n")));
    let item = format!(
        "- apiVersion: operators.coreos.com/v1\n  kind: OperatorGroup\n  metadata:\n    name: a\n    \
         uid: &text {}\n    annotations:\n{copies}",
        "x".repeat(10_000)
    );
    let refusal =
        refusal(format!("apiVersion: v1\nitems:\n{}kind: List\n", item.repeat(3)).as_bytes());
    assert!(refusal.contains("aliases expand to more than 4 times"), "{refusal}");
}

/// Under this cap, reading the file or expanding the aliases would abort the process.
#[cfg(target_os = "linux")]
#[test]
fn a_refusal_needs_little_memory() {
    let home = tempfile::tempdir().unwrap();
    let huge = std::fs::File::create(home.path().join("huge.yaml")).unwrap();
    huge.set_len(limits::FILE_BYTES + 1).unwrap();
    let (text, aliases) = ("x".repeat(1 << 20), "*a, ".repeat(20_000));
    let bomb = format!("{}a: &a {text}\nb: [{aliases}]\n", yaml(&objects::catalog()));
    std::fs::write(home.path().join("bomb.yaml"), bomb).unwrap();
    for (file, words) in [("huge.yaml", "larger than 1 GiB"), ("bomb.yaml", "aliases expand")] {
        for command in ["doctor --from", "validate --no-cluster -f"] {
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &format!("ulimit -v 1000000; exec \"$0\" {command} {file}")]);
            shell.arg(env!("CARGO_BIN_EXE_kubectl-olm")).current_dir(home.path());
            plugin::finish(shell.env("RAYON_NUM_THREADS", "2")).assert_refused(words);
        }
    }
}

#[test]
fn an_archive_is_refused_by_the_size_that_it_declares() {
    let mut header = tar::Header::new_gnu();
    header.set_path("huge.log").unwrap();
    header.set_size(limits::EXPANDED_BYTES);
    header.set_cksum();
    assert!(refusal(header.as_bytes()).contains("expands to more than 100 GiB"));
}

#[test]
fn a_file_past_the_limit_is_left_out_and_the_rest_is_read() {
    let folder = tempfile::tempdir().unwrap();
    files::write(folder.path(), &files::inspect(&healthy()));
    let pods = folder.path().join("namespaces/olm/core/pods.yaml");
    std::fs::File::create(&pods).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    let snapshot = read(dump::open(&[folder.path()]).unwrap(), []);
    assert_eq!(
        snapshot.skipped[0].why.to_string(),
        "it is larger than 1 GiB, the limit for one file"
    );
    assert!(snapshot.objects.pods.all_in("olm").is_none());
    assert_eq!(snapshot.objects.subscriptions.seen().count(), 1);
}

#[test]
fn a_parser_s_error_quotes_no_credential() {
    let refusal = refusal(b"apiVersion: v1\nenv: [hunter2\nkind: Pod\n");
    assert!(refusal.contains("line ") && !refusal.contains("hunter2"), "{refusal}");
}
