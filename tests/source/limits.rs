//! Input past a stated limit is refused in words that name the limit.

use kubectl_olm::source::{dump, limits};

use crate::support::files::{self, yaml};
use crate::support::objects::{self, healthy};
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
    assert!(refusal(nested(limits::DEPTH + 1).as_bytes()).contains("nested deeper than 64"));
    assert!(refusal("[".repeat(100_000).as_bytes()).contains("recursion limit"));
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
