//! Rehearsed steps as a POSIX script, to be read and then run.

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::commands::{
    CHOSEN, approval, edit_saved, file_of, on, on_plan, plan_deletion, quote, run,
};
use super::report::fix;
use crate::diagnosis::{Client, Command, RepairStep, Report, Risk, Verdict};
use crate::model::text::printable;
use crate::model::{Action, Kind, ObjectRef, Origin, Patch, Precondition, Target, Until};

const FUNCTIONS: &str = include_str!("script.sh");

pub struct Script<'a> {
    /// What the steps do, as a sentence.
    pub title: String,
    pub source: &'a Origin,
    pub observed_at: Timestamp,
    pub client: &'a Client,
    pub steps: &'a [RepairStep],
    /// The arguments of this plugin that check the result.
    pub last_check: Vec<String>,
}

/// The repair of a report.
pub fn repair(report: &Report) -> String {
    if report.verdict == Verdict::Unknown && report.repair.is_empty() {
        return stop(
            "Too little could be read to write a repair. `doctor` says what is missing.",
            2,
        );
    }
    let scope = report.namespace.as_ref().map_or(vec!["-A"], |namespace| vec!["-n", namespace]);
    let script = Script {
        title: "Repairs what `doctor` found.".into(),
        source: &report.source,
        observed_at: report.observed_at,
        client: &report.client,
        steps: &report.repair,
        last_check: ["doctor", "--wait"].into_iter().chain(scope).map(Into::into).collect(),
    };
    script.text()
}

/// A script that only says why there is none, so that a pipe into a shell does not pass for success.
pub fn stop(reason: &str, exit_code: u8) -> String {
    format!("#!/bin/sh\nprintf '%s\\n' {} >&2\nexit {exit_code}\n", quote(reason))
}

impl Script<'_> {
    pub fn text(&self) -> String {
        let steps = self.steps.iter().zip(1..).map(|(step, number)| self.step(step, number));
        let steps = steps.collect::<Vec<_>>().join("\n");
        let time = self.observed_at.strftime("%F %T UTC");
        let title = comment(&format!(
            "{} Rehearsed on a copy of {}, as it was at {time}.",
            self.title,
            self.place()
        ));
        if !self.steps.iter().any(|step| step.fix.is_runnable()) {
            let (note, code) = match self.steps {
                [] => ("There is nothing to do.", 0),
                _ => ("No step can be run as it stands. Read the comments in this script.", 1),
            };
            return format!("#!/bin/sh\n{title}\n{steps}\necho {}\nexit {code}\n", quote(note));
        }
        // Two scripts of the same second must not take each other's steps for done.
        let digest: String =
            Sha256::digest(&steps).iter().take(3).map(|byte| format!("{byte:02x}")).collect();
        let folder = format!("kubectl-olm-{}-{digest}", self.observed_at.strftime("%Y%m%d-%H%M%S"));
        let usage = comment(&format!(
            "Read it, then run it with sh. It changes nothing until it has checked the cluster, and stops at the \
             first failure. It saves each object in {folder}/ before it changes it. A disruptive step asks first, \
             unless YES=1. WAIT is the longest wait for a step to take effect, in seconds (600)."
        ));
        let last_check: Vec<&str> =
            ["olm"].into_iter().chain(self.last_check.iter().map(String::as_str)).collect();
        format!(
            "#!/bin/sh\n{title}#\n{usage}set -eu\numask 077\nsaved={folder}\n\n{FUNCTIONS}\n{}mkdir -p \"$saved\"\n\n{steps}\n{}\n",
            self.checks(),
            run(self.client, &last_check)
        )
    }

    fn place(&self) -> String {
        match self.source {
            Origin::Cluster { context, server } => format!("cluster {server} (context {context})"),
            Origin::Dump { path, .. } => format!("the cluster in {path}"),
            _ => "the cluster".into(),
        }
    }

    fn checks(&self) -> String {
        let cluster = match (self.steps.iter().find_map(|step| step.cluster.as_ref()), self.source) {
            (Some(identity), _) => self.expect("The cluster", identity),
            (None, Origin::Cluster { server, .. }) => {
                let read = ["config", "view", "--minify", "-o", "jsonpath={.clusters[0].cluster.server}"];
                format!("expect 'The cluster' {} {}", quote(server), run(self.client, &read))
            }
            (None, _) => "echo 'Nothing in the input identifies its cluster. Make sure that this is it.'\nconfirm".into(),
        };
        let mut text = format!(
            "# This is the cluster that was read, and its objects have not changed since.\n{cluster}\n"
        );
        for (step, number) in self.steps.iter().zip(1..) {
            for precondition in &step.preconditions {
                let check = self.expect(&precondition.object.to_string(), precondition);
                text += &format!("if pending {number}.0; then\n  {check}\nfi\n");
            }
        }
        text
    }

    fn expect(&self, what: &str, Precondition { object, fields }: &Precondition) -> String {
        let paths: Vec<String> = fields.iter().map(|(path, _)| format!("{{{path}}}")).collect();
        let values: Vec<&str> = fields.iter().map(|(_, value)| value.as_str()).collect();
        let read = on(
            self.client,
            &["get"],
            &object.into(),
            &["-o", &format!("jsonpath={}", paths.join("/"))],
        );
        format!("expect {} {} {read}", quote(what), quote(&values.join("/")))
    }

    fn step(&self, RepairStep { fix, awaits, .. }: &RepairStep, number: usize) -> String {
        let headline = format!("Step {number}: {}", fix::headline(fix));
        let outcome = fix::outcome(fix).unwrap_or_default();
        if !fix.is_runnable() {
            let commands =
                fix.commands.iter().map(Command::to_string).collect::<Vec<_>>().join("\n");
            let commands: String = commands.lines().map(|line| format!("#   {line}\n")).collect();
            let by_hand = comment("This step is left to you.");
            return [comment(&headline), commands, comment(&outcome), by_hand].concat();
        }
        let said = [headline, outcome].map(|line| quote(&line).into_owned()).join(" \\\n    ");
        let mut lines =
            vec![format!("if pending {number}.0; then"), format!("  printf '%s\\n' {said}")];
        lines.extend((fix.risk == Risk::Disruptive).then(|| "  confirm".into()));
        let mut saves: Vec<String> = Vec::new();
        for save in fix.actions.iter().filter_map(saved_by).map(|target| self.save(target)) {
            saves.extend((!saves.contains(&save)).then_some(save));
        }
        lines.extend(saves);
        lines.extend([format!("  finished {number}.0"), "fi".into()]);
        let actions = fix
            .actions
            .iter()
            .chain(awaits)
            .filter(|a| !matches!(a, Action::Save(_) | Action::Look(_)));
        for (action, part) in actions.zip(1..) {
            lines.push(format!("if pending {number}.{part}; then"));
            lines.extend(self.undo(action).map(|undo| format!("  # To undo: {undo}")));
            lines.extend([
                format!("  {}", self.action(action, &format!("{number}.{part}"))),
                format!("  finished {number}.{part}"),
                "fi".into(),
            ]);
        }
        let assumed = fix
            .assumes
            .iter()
            .take(5)
            .map(|assumption| comment(&format!("It assumes that {assumption}.")));
        let rollback = (fix.risk == Risk::Disruptive).then(|| {
            comment("OLM has no rollback: undoing a command does not undo a change of version.")
        });
        let notes: String =
            [format!("# Step {number}\n")].into_iter().chain(assumed).chain(rollback).collect();
        notes + &lines.join("\n") + "\n"
    }

    fn save(&self, target: &Target) -> String {
        format!("  save {} {}", file_of(target), on(self.client, &["get"], target, &["-o", "yaml"]))
    }

    /// A run can be cut off between a command and its record, so each may be run twice.
    fn action(&self, action: &Action, part: &str) -> String {
        let create = || run(self.client, &["create", "-f", "-"]);
        let unless_created = |command: String| {
            let exists = action.changes().map(|target| self.exists(&target)).unwrap_or_default();
            format!("if first_try {part} || ! {exists}; then\n    {command}\n  fi")
        };
        match action {
            Action::Create { .. } => unless_created(self.command(action)),
            // A pipeline would hide the failure of its first command.
            Action::CreateFromSaved { saved, changes } => {
                let edit = edit_saved(self.client, &saved_file(&saved.into()), changes);
                unless_created(format!(
                    "{edit} >\"$saved/.new\"\n    {} <\"$saved/.new\"",
                    create()
                ))
            }
            Action::Approve { subscription, csv, csvs } => self.approve(subscription, csv, csvs),
            Action::DeletePlans { namespace } => plan_deletion(self.client, namespace).join("\n  "),
            // A finalizer that nothing removes would hold it for a week.
            Action::Delete { target: Target::Every { .. }, .. } => {
                format!("{} --timeout=\"${{WAIT:-600}}s\"", self.command(action))
            }
            Action::Delete { .. } => format!("{} --ignore-not-found", self.command(action)),
            // `kubectl wait` fails on an object that does not exist yet.
            Action::Wait { target, until: Until::Field { path, value } } => {
                let what = format!("{} to reach {value}", target.name().unwrap_or_default());
                let read =
                    on(self.client, &["get"], target, &["-o", &format!("jsonpath={{{path}}}")]);
                format!("await {} {} {read}", quote(&what), quote(value))
            }
            _ => self.command(action),
        }
    }

    /// Once the CSV exists, the Subscription may name the plan after it.
    fn approve(&self, subscription: &ObjectRef, csv: &str, csvs: &[String]) -> String {
        let [read_name, read_csvs, approve] = approval(self.client, subscription);
        let installed = ObjectRef::new(Kind::Csv, &subscription.namespace, csv);
        let phase = on_plan(
            self.client,
            "get",
            &subscription.namespace,
            &["-o", "jsonpath={.status.phase}"],
        );
        let expected = Vec::from_iter(csvs.iter().map(|name| quote(name))).join(" ");
        let lines = [
            format!("if ! {}; then", self.exists(&Target::Object(installed))),
            self.action(&Action::wait_for(subscription, CHOSEN, csv), ""),
            format!("plan=$({read_name})"),
            format!("csvs=$({read_csvs})"),
            format!("holds \"$plan\" \"$csvs\" {expected}"),
            approve,
            format!("await \"$plan to complete\" Complete {phase}"),
        ];
        lines.join("\n    ") + "\n  fi"
    }

    fn exists(&self, target: &Target) -> String {
        format!("{} >/dev/null 2>&1", on(self.client, &["get"], target, &[]))
    }

    fn command(&self, action: &Action) -> String {
        Command { action: action.clone(), client: self.client.clone() }.to_string()
    }

    fn undo(&self, action: &Action) -> Option<String> {
        let target =
            action.changes().filter(|target| target.name().is_some() && !action.is_resync())?;
        let is_remade =
            |kind| matches!(kind, Kind::Pod | Kind::Job | Kind::InstallPlan | Kind::Deployment);
        match action {
            Action::Create { .. } => Some(self.command(&Action::delete(target))),
            Action::Delete { .. }
                if !target.object().is_some_and(|object| is_remade(object.kind)) =>
            {
                let file = saved_file(&target);
                Some(format!("{} <{file}", run(self.client, &["create", "-f", "-"])))
            }
            Action::Patch { patch: Patch::Status(_) | Patch::Restart, .. } => None,
            Action::Patch { .. } => {
                let any_version = serde_json::json!({ "metadata": { "resourceVersion": null } });
                let edit = edit_saved(self.client, &saved_file(&target), &any_version);
                Some(format!("{edit} | {}", run(self.client, &["replace", "-f", "-"])))
            }
            _ => None,
        }
    }
}

/// The object that has to be saved before the action.
fn saved_by(action: &Action) -> Option<&Target> {
    let is_edit = matches!(action, Action::Save(_) | Action::Patch { .. } | Action::Delete { .. });
    action.target().filter(|_| is_edit && !action.is_resync())
}

fn saved_file(target: &Target) -> String {
    format!("\"$saved/{}\"", file_of(target))
}

fn comment(text: &str) -> String {
    let options =
        textwrap::Options::new(100).initial_indent("# ").subsequent_indent("# ").break_words(false);
    let text = printable(text);
    if text.is_empty() { String::new() } else { textwrap::fill(&text, options) + "\n" }
}
