//! Servers and objects that the tests and the benchmarks set up.

pub mod catalogd;
#[path = "../../common/mod.rs"]
#[allow(dead_code)]
mod common;
pub mod control_plane;
pub mod files;
pub mod objects;
pub mod plugin;
pub mod registry;
pub mod stage;

use std::net::TcpListener;

// For the benchmarks, which leave out what they cannot run.
#[allow(unused_imports)]
pub use common::path_from;

/// For a test that is ignored unless its programs or data are there.
pub fn required_path(variable: &str) -> std::path::PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// Runs a server on a port of its own until the process ends.
pub fn listen<F: Future>(serve: impl FnOnce(tokio::net::TcpListener) -> F + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        runtime()
            .block_on(async { serve(tokio::net::TcpListener::from_std(listener).unwrap()).await });
    });
    port
}

/// A program that ends with this value or with this process, however that ends.
pub struct Daemon(std::process::Child);

impl Daemon {
    pub fn start(program: &std::path::Path, arguments: &[&str], folder: &std::path::Path) -> Self {
        assert!(program.is_file(), "{} does not exist", program.display());
        let log = folder.join(program.file_name().unwrap()).with_extension("log");
        let script = r#""$@" >"$0" 2>&1 </dev/null & read _; kill -9 $!; wait"#;
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script]).arg(log).arg(program).args(arguments).current_dir(folder);
        let quiet = std::process::Stdio::null;
        Self(
            command
                .stdin(std::process::Stdio::piped())
                .stdout(quiet())
                .stderr(quiet())
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        self.0.wait().unwrap();
    }
}

pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(started.elapsed().as_secs() < 180, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
