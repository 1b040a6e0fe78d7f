//! The command, as a user runs it. The manual's samples cover its ordinary output.
#![cfg(unix)]

mod certificates;
mod faults;
mod graphs;
mod guesses;
mod long_runs;
mod manual;
mod output;
mod questions;
mod streams;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

/// A shell in an empty folder, with `grundy` on its path.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, script: &str) -> Command {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", script]).current_dir(&self.0).env("PATH", path);
        command
    }

    fn run(&self, script: &str) -> Assert {
        self.command(script).output().unwrap().assert().append_context("script", script.to_owned())
    }

    fn stdout(&self, script: &str) -> String {
        String::from_utf8(self.run(script).success().get_output().stdout.clone()).unwrap()
    }

    fn json(&self, script: &str) -> serde_json::Value {
        serde_json::from_str(&self.stdout(script)).unwrap()
    }

    fn fails(&self, script: &str, status: i32, cause: &str) {
        let message =
            String::from_utf8_lossy(&self.run(script).code(status).get_output().stderr).into_owned();
        assert!(message.contains(cause) && !message.contains("panicked"), "{script}: {message}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn files(&self) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}
