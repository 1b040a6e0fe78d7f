//! Runs the shell samples of the README, the docs and `--help`. The Rust samples run as doctests.
//!
//! A `console` block gives commands after `$ `, each followed by its output. An `sh` block only has to succeed.
//! The blocks of one page share a folder.

use super::*;

/// Runs the command where a sample runs it through Cargo. Other Cargo commands cannot run inside a test.
const CARGO: &str =
    r#"cargo() { if [ "$1" = run ]; then while [ "$1" != -- ]; do shift; done; shift; grundy "$@"; fi; }"#;

fn run_page(page: &Path) -> usize {
    let (shell, text) = (Shell::new(), fs::read_to_string(page).unwrap());
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let mut samples = 0;
    for (language, body) in blocks {
        if body.contains("parallel ")
            && !shell.command("command -v parallel").output().unwrap().status.success()
        {
            assert!(std::env::var_os("CI").is_none(), "GNU parallel is not installed");
        } else if language == "sh" {
            shell.run(&format!("set -e; SLURM_ARRAY_TASK_ID=1; {CARGO}\n{body}")).success();
        } else if language == "console" {
            for sample in format!("\n{}", body.trim_end()).split("\n$ ").skip(1) {
                let (script, expected) = sample.split_once('\n').unwrap_or((sample, ""));
                let output = shell.command(&format!("exec 2>&1; {CARGO}\n{script}")).output().unwrap();
                assert_eq!(
                    String::from_utf8(output.stdout).unwrap().trim_end(),
                    expected,
                    "{}: {script}",
                    page.display()
                );
            }
        }
        samples += 1;
    }
    samples
}

#[test]
fn every_sample_in_the_manual_does_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.chain([root.join("README.md")]).map(|page| run_page(&page)).sum::<usize>() > 20);
}

#[test]
fn every_subcommand_has_an_example_that_runs() {
    let shell = Shell::new();
    shell.run("echo 0,1,1,2,0,3 > b002187.txt").success();
    let help = shell.stdout("grundy --help");
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let subcommands: Vec<&str> = listed.filter(|&name| name != "help").collect();
    assert_eq!(subcommands.len(), 15);
    for name in subcommands {
        let help = shell.stdout(&format!("grundy {name} --help"));
        let example = help.split("Example:\n").nth(1).unwrap().trim();
        assert!(example.starts_with(&format!("grundy {name}")));
        shell.run(example).success();
    }
}
