//! The log of a container: the line that says why it fails, and what that line means.

use super::{ALL, Message, wordings};
use crate::pattern;

wordings! {
    /// Why a container exits or stays unready, in the words of the runtime or of a common library.
    pub enum ProcessError {
        WrongArchitecture = "the image is built for another CPU architecture" {
            r"(?i-u)exec format error", "runc libcontainer/standard_init_linux.go", ALL, "exec /manager: exec format error";
        }
        OldCpu = "the image needs a newer CPU than the node has" {
            r"CPU does not support x86-64-v\d|can only be run on AMD64 processors with v\d", "glibc, Go runtime", ALL,
                "Fatal glibc error: CPU does not support x86-64-v2";
        }
        CommandMissing = "the image does not hold the container's command" {
            r#"executable file (?:\S+ )?not found|exec:? \S+: (?:stat \S+: )?no such file or directory"#,
                "runc libcontainer/standard_init_linux.go", ALL, r#"exec: "/manager": stat /manager: no such file or directory"#;
        }
        UnknownFlag = "the program does not know one of its arguments" {
            r"flag provided but not defined|unknown (?:shorthand )?flag", "Go flag, spf13/pflag", ALL,
                "flag provided but not defined: -metrics-addr";
        }
        ApiMissing = "the program needs an API that the cluster does not serve" {
            r#"no matches for kind \\*"(?<kind>\w+)"#, "apimachinery api/meta/errors.go", ALL,
                r#"no matches for kind "Route" in version "route.openshift.io/v1""# => { kind: "Route" };
        }
        Forbidden = "the pod's ServiceAccount lacks a permission" {
            r#"is forbidden: User \\*"system:serviceaccount:"#, "apiserver responsewriters/errors.go", ALL,
                r#"pods is forbidden: User "system:serviceaccount:a:b" cannot list resource "pods""#;
        }
        ApiServerUnreachable = "the pod cannot reach the API server" {
            r#"https://(?:[\d.]+|\[[\da-f:]+\]|kubernetes\.default[\w.]*):6?443/(?:api|version)\S* (?:dial tcp|context deadline|net/http: )"#,
                "client-go rest/request.go", ALL,
                r#"Get "https://10.96.0.1:443/api?timeout=32s": dial tcp 10.96.0.1:443: i/o timeout"#;
        }
        LeaderElectionLost = "the program could not renew its leader lease in time" {
            r"leader ?election lost", "controller-runtime manager/internal.go", ALL, "leader election lost";
        }
        FileAccess = "the container's user may not read or write a file" {
            r"(?i-u)permission denied|read-only file system", "Go syscall", ALL, "mkdir /data: permission denied";
        }
    }
}

wordings! {
    /// How much a line of a log says about a failure.
    pub enum LogLevel {
        /// What a dump holds in place of a log.
        Unavailable = "the log is not available" {
            r"^unable to retrieve container logs", "kubelet kuberuntime/kuberuntime_container.go", ALL,
                "unable to retrieve container logs for cri-o://1";
        }
        Detail = "a routine line, or part of a stack trace or of a usage text" {
            r#"(?i-u:level"?[=:]"?(?:info|debug|warn)|\tinfo\t)|^I\d{4} |^\s|^goroutine |^[\w./*()-]+\(.*\)$|^panic: \(\*logrus"#,
                "logrus, zap, klog, Go runtime", ALL, r#"level=info msg="cannot say""#;
        }
        Fatal = "a fatal error" {
            r"(?i-u)\bfatal\b|\bpanic(?::|ked)|level=panic|exec format error|^F\d{4} |^flag provided but",
                "logrus, klog, Go runtime", ALL, "panic: nil map";
        }
        Error = "an error" {
            r"(?i-u)error|exception|\bfail|denied|forbidden|cannot|unable to|invalid|^E\d{4} ",
                "logrus, zap, klog", ALL, "ERROR no lease";
        }
    }
}

/// The line of a log that best says why a program fails.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogLine {
    pub level: Option<LogLevel>,
    pub text: String,
}

impl LogLine {
    /// The last fatal line, else the last error, else the last line.
    pub fn most_severe(log: &str) -> Option<Self> {
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let levels = lines.iter().map(|line| LogLevel::of(line)).enumerate();
        let (index, level) = levels.max_by_key(|(_, level)| severity(*level))?;
        if level == Some(LogLevel::Unavailable) {
            return None;
        }
        // A line that ends in a colon continues below.
        let length = if lines[index].trim_end().ends_with(':') { 6 } else { 1 };
        let text = lines.iter().skip(index).take(length).copied().collect::<Vec<_>>().join(" ");
        let logrus = pattern!(r#"^time="[^"]*" level=\w+ msg="((?:[^"\\]|\\.)*)""#);
        let text = logrus.replace_all(&text, "$1");
        let text = pattern!(r"(?:\\n|\\t|\s|[│├└─])+").replace_all(&text, " ");
        Some(Self { level, text: text.replace("\\\"", "\"").trim().to_owned() })
    }

    pub fn severity(&self) -> u8 {
        severity(self.level)
    }

    pub fn is_error(&self) -> bool {
        matches!(self.level, Some(LogLevel::Error | LogLevel::Fatal))
    }
}

fn severity(level: Option<LogLevel>) -> u8 {
    match level {
        Some(LogLevel::Unavailable) => 0,
        Some(LogLevel::Detail) => 1,
        None => 2,
        Some(LogLevel::Error) => 3,
        Some(LogLevel::Fatal) => 4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_the_line_that_matters() {
        for (log, line) in [
            (
                "starting\npanic: nil map\n\ngoroutine 1 [running]:\nmain.failFast(0x1)\n\t/a/error.go:1",
                "panic: nil map",
            ),
            ("ERROR no lease\nshutting down", "ERROR no lease"),
            ("one\ntwo", "two"),
            ("bad flag\n  --on-error string\nlevel=info msg=\"cannot say\"", "bad flag"),
            ("time=\"t\" level=panic msg=\"no file\"\npanic: (*logrus.Entry) (0x1,0x2)", "no file"),
            (
                "time=\"t\" level=warning msg=\"unable to x\"\ntime=\"t\" level=fatal msg=\"bad:\\n└── package \\\"a\\\"\"",
                "bad: package \"a\"",
            ),
        ] {
            assert_eq!(LogLine::most_severe(log).unwrap().text, line);
        }
        assert_eq!(LogLine::most_severe(" \n"), None);
    }
}
