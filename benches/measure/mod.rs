//! Times programs and prints each figure beside its target.

use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

pub const PLUGIN: &str = env!("CARGO_BIN_EXE_kubectl-olm");

/// The medians of two jobs that take turns, so that a busy moment costs both alike.
pub fn in_turns(runs: usize, mut first: impl FnMut(), mut second: impl FnMut()) -> [Duration; 2] {
    let (firsts, seconds) = (0..runs).map(|_| (time(&mut first), time(&mut second))).unzip();
    [firsts, seconds].map(median)
}

pub fn time(job: impl FnOnce()) -> Duration {
    let started = Instant::now();
    job();
    started.elapsed()
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Runs a program and discards its output. A figure counts only if it ends with one of `codes`.
pub fn succeed(command: &mut Command, codes: &[i32]) {
    let output = command.stdout(Stdio::null()).output().unwrap();
    let is_expected = output.status.code().is_some_and(|code| codes.contains(&code));
    assert!(
        is_expected,
        "{command:?}: {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
}

#[derive(Default)]
pub struct Results {
    missed: bool,
}

impl Results {
    pub fn row(&mut self, work: &str, figures: String, target: &str, is_met: bool) {
        self.missed |= !is_met;
        println!(
            "{work}\n    {figures}\n    target: {target}: {}",
            if is_met { "met" } else { "MISSED" }
        );
    }

    pub fn speedup(
        &mut self,
        work: &str,
        baseline: &str,
        [ours, theirs]: [Duration; 2],
        least: f64,
    ) {
        let ratio = theirs.div_duration_f64(ours);
        let figures =
            format!("{ours:.1?}, against {theirs:.1?} for {baseline}: {ratio:.1} times as fast");
        self.row(work, figures, &format!("at least {least:.2} times as fast"), ratio >= least);
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.missed))
    }
}
