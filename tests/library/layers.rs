//! The source keeps to the layers that `docs/source.md` shows.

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
