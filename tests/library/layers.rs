//! The source keeps to the layers that `docs/source.md` shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn a_file_imports_only_from_its_own_layer_and_those_before() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/source.md")).unwrap();
    let layer = |module: &str| {
        let names = |row: &str| {
            row.split('|').nth(2).unwrap().split('`').any(|name| name.split('/').next() == Some(module))
        };
        manual.lines().filter(|line| line.starts_with("| ")).skip(1).take(7).position(names)
    };
    let mut imports = 0;
    for file in files(root.join("src")).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let module = file.strip_prefix(root.join("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let own = layer(module.trim_end_matches(".rs")).unwrap_or_else(|| panic!("{module} is in no layer"));
        let text = fs::read_to_string(&file).unwrap();
        for import in text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("use crate::"))
            .filter(|_| module != "bin")
        {
            assert!(
                layer(import.split([':', ';']).next().unwrap()).unwrap() <= own,
                "{}: {import}",
                file.display()
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}

/// The file that a path such as `crate::a::b::Name` leads to, from a file of the library or of the command.
fn target(file: &Path, path: &str) -> Option<PathBuf> {
    let mut folder =
        if file.ends_with("mod.rs") { file.parent()?.to_owned() } else { file.with_extension("") };
    let mut found = None;
    for name in path.split("::") {
        folder = match name {
            "crate" => {
                folder.ancestors().find(|root| root.ends_with("src") || root.ends_with("bin/grundy"))?.into()
            }
            "super" => folder.parent()?.into(),
            name => folder.join(name),
        };
        found = [folder.with_extension("rs"), folder.join("mod.rs")]
            .into_iter()
            .find(|file| file.is_file())
            .or(found);
    }
    found
}

/// The files that a file's own code names. To pass on a name with `pub use` is not to use it.
fn imports(file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let is_used =
        |line: &&str| !["//", "pub use", "pub(crate) use"].iter().any(|start| line.trim().starts_with(start));
    let words =
        code.filter(is_used).flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
    words.filter(|word| word.contains("::")).filter_map(|path| target(file, path.trim_matches(':'))).collect()
}

fn sources(folder: &str) -> Vec<PathBuf> {
    let all = files(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    all.into_iter().filter(|file| !file.ends_with("tests.rs")).collect()
}

#[test]
fn no_two_files_import_each_other() {
    let pairs: Vec<(PathBuf, PathBuf)> = sources("src")
        .iter()
        .flat_map(|file| imports(file).into_iter().map(|other| (file.clone(), other)))
        .collect();
    let is_mutual =
        |(file, other): &&(PathBuf, PathBuf)| file < other && pairs.contains(&(other.clone(), file.clone()));
    assert_eq!(pairs.iter().filter(is_mutual).collect::<BTreeSet<_>>(), BTreeSet::new());
    assert!(pairs.len() > 500);
}

/// An engine works from a `Spec`, so that it is tested against rules that it has never seen.
#[test]
fn no_engine_imports_a_game() {
    let imported: Vec<PathBuf> = sources("src/engine").iter().flat_map(|file| imports(file)).collect();
    let is_in =
        |folder: &str| imported.iter().any(|file| file.ancestors().any(|above| above.ends_with(folder)));
    assert_eq!(["src/spec", "src/games"].map(is_in), [true, false]);
}
