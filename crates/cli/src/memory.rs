//! How much memory a run may give to its states, unless it is told.

use std::{fs, path::Path};

use multiagent::Limits;

/// Where one version of Linux's control groups says what a group may use and does use.
struct Controller {
    /// Its name in `/proc/self/cgroup`.
    name: &'static str,
    mount: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The line of `memory.stat` with the part of the usage that is only idle file cache.
    cache: &'static str,
}

const CONTROLLERS: [Controller; 2] = [
    Controller {
        name: "",
        mount: "sys/fs/cgroup",
        limit: "memory.max",
        usage: "memory.current",
        cache: "inactive_file",
    },
    Controller {
        name: "memory",
        mount: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: "total_inactive_file",
    },
];

/// Half of what is available. The rest is for the model, the report and other programs.
pub(crate) fn default_limit() -> u64 {
    available(Path::new("/")).map_or(Limits::DEFAULT_MEMORY, |bytes| bytes / 2)
}

/// The least that the machine, or any control group above this process, has left.
fn available(root: &Path) -> Option<u64> {
    let machine = number(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let groups = groups.lines().filter_map(|line| {
        let (names, path) = line.split_once(':')?.1.split_once(':')?;
        let controller = CONTROLLERS.iter().find(|it| names.split(',').any(|n| n == it.name))?;
        let mount = root.join(controller.mount);
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| controller.left(&mount.join(group))).min()
    });
    groups.chain(machine).min()
}

impl Controller {
    fn left(&self, group: &Path) -> Option<u64> {
        let usage = number(&group.join(self.usage), "").unwrap_or(0);
        let cache = number(&group.join("memory.stat"), self.cache).unwrap_or(0);
        Some(number(&group.join(self.limit), "")?.saturating_sub(usage.saturating_sub(cache)))
    }
}

/// The number after a key at the start of a line.
fn number(file: &Path, key: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        }
        available(root.path())
    }

    #[test]
    fn with_no_group_it_is_what_the_machine_has_or_unknown() {
        assert_eq!(available_with(&[MACHINE]), Some(8000 * 1024));
        assert_eq!(available_with(&[]), None);
    }

    #[test]
    fn the_tightest_group_above_the_process_counts_without_its_cache() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/a/b\n"),
            ("sys/fs/cgroup/a/b/memory.max", "max\n"),
            ("sys/fs/cgroup/a/memory.max", "5000\n"),
            ("sys/fs/cgroup/a/memory.current", "3000\n"),
            ("sys/fs/cgroup/a/memory.stat", "anon 2000\ninactive_file 1000\n"),
        ];
        assert_eq!(available_with(&files), Some(3000));
    }

    #[test]
    fn a_container_that_sees_its_group_as_the_root_keeps_its_limit() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/1f\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"),
        ];
        assert_eq!(available_with(&files), Some(4096));
    }
}
