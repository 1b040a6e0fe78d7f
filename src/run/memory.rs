//! The memory that this process can still get. A system may grant more than it has and kill the process later, so
//! the allocator's refusal cannot be waited for.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::System;

/// Left to the rest of the process: stacks, buffers and small allocations.
const HEADROOM: u64 = 32 << 20;

pub(crate) fn free_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    // It is 0 on a system that sysinfo does not know.
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let least = machine.into_iter().chain(left_under_limits(Path::new("/"))).min();
    least.unwrap_or(isize::MAX as u64).saturating_sub(HEADROOM)
}

/// What Linux's limits on this process leave: `ulimit -v`, `ulimit -d` and its control groups. A batch scheduler sets
/// its limit on an ancestor of the process's own group, where sysinfo looks only from 0.39, which needs Rust 1.95.
fn left_under_limits(root: &Path) -> Option<u64> {
    let number = |file: &str, label: &str| -> Option<u64> {
        read_to_string(root.join(file)).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let resources = [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(limit, used)| {
        Some(number("proc/self/limits", limit)?.saturating_sub(number("proc/self/status", used)? << 10))
    });
    let groups = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let groups = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(':')? {
        ("", group) => Some((group, "", "memory.max", "anon ")),
        (controllers, group) if controllers.split(',').any(|name| name == "memory") => {
            Some((group, "/memory", "memory.limit_in_bytes", "total_rss "))
        }
        _ => None,
    });
    let groups = groups.flat_map(|(group, mount, limit, used)| {
        Path::new(group).ancestors().map(move |group| {
            let file = |name: &str| format!("sys/fs/cgroup{mount}{}/{name}", group.display());
            Some(number(&file(limit), "")?.saturating_sub(number(&file("memory.stat"), used)?))
        })
    });
    resources.into_iter().chain(groups).flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        left_under_limits(root.path())
    }

    #[test]
    fn a_limit_on_an_ancestor_counts_in_both_versions_of_control_groups() {
        let first = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/job/step\n0::/\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/job/memory.stat", "rss 0\ntotal_cache 500\ntotal_rss 300\n"),
            ("sys/fs/cgroup/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/fs/cgroup/memory/job/step/memory.stat", "total_rss 100\n"),
        ];
        let second = [
            ("proc/self/cgroup", "0::/job/step\n"),
            ("sys/fs/cgroup/job/memory.max", "1000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 300\nfile 500\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
        ];
        assert_eq!([left(&first), left(&second), left(&[])], [Some(700), Some(700), None]);
    }

    #[test]
    fn a_limit_on_data_counts_like_one_on_the_address_space() {
        let limits =
            ("proc/self/limits", "Max data size  9000  unlimited\nMax address space  unlimited  unlimited\n");
        assert_eq!(left(&[limits, ("proc/self/status", "VmSize: 5 kB\nVmData: 2 kB\n")]), Some(9000 - 2048));
    }
}
