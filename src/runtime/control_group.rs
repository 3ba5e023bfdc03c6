//! The memory that a process's control group has left, on Linux. A Slurm job, a systemd unit and a container are such
//! groups.
//!
//! Groups form a tree, and each level may have a limit that all the groups under it share. So what is left is the
//! least, over the levels, of a level's limit less that same level's use. A level without the memory controller has no
//! files, but the limits above it still hold.

use std::fs;
use std::path::{Path, PathBuf};

/// The names that one version of the kernel's interface uses.
struct CgroupVersion {
    file_system: &'static str,
    /// In version 1 each controller has a tree of its own. Version 2 has one tree, and lists none.
    controller: &'static str,
    /// Past `memory.high` a group is not killed, but slowed to a crawl.
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// This and the following are keys of `memory.stat`.
    page_cache: &'static str,
    /// The part of the page cache that holds tmpfs and shared memory, and so cannot be given up.
    shared: &'static str,
    /// The least limit above a group, which a container may not see otherwise.
    inherited_limit: Option<&'static str>,
}

const VERSIONS: [CgroupVersion; 2] = [
    CgroupVersion {
        file_system: "cgroup",
        controller: "memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        page_cache: "total_cache",
        shared: "total_shmem",
        inherited_limit: Some("hierarchical_memory_limit"),
    },
    CgroupVersion {
        file_system: "cgroup2",
        controller: "",
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        page_cache: "file",
        shared: "shmem",
        inherited_limit: None,
    },
];

/// `None` if there is no limit.
pub(super) fn bytes_left() -> Option<u64> {
    let groups = fs::read("/proc/self/cgroup").ok()?;
    let mounts = fs::read("/proc/self/mountinfo").ok()?;
    bytes_left_in(&String::from_utf8_lossy(&groups), &String::from_utf8_lossy(&mounts))
}

fn bytes_left_in(groups: &str, mounts: &str) -> Option<u64> {
    let left_in_tree = |version: &CgroupVersion| {
        let group = groups.lines().find_map(|line| version.group(line))?;
        let levels = mounts.lines().filter_map(|line| version.mount(line)).flat_map(|mount| mount.levels(group));
        levels.filter_map(|level| version.left_at(&level)).min()
    };
    VERSIONS.iter().filter_map(left_in_tree).min()
}

/// A part of a tree of groups, as a folder.
struct CgroupMount {
    /// The group at the top of the part.
    root: PathBuf,
    folder: PathBuf,
}

impl CgroupMount {
    /// The folders of a group and of its ancestors, as far as the mount has them.
    fn levels(&self, group: &Path) -> Vec<PathBuf> {
        let Ok(below_root) = group.strip_prefix(&self.root) else { return Vec::new() };
        below_root.ancestors().map(|level| self.folder.join(level)).collect()
    }
}

impl CgroupVersion {
    /// The group on a line of `/proc/self/cgroup`, such as `4:memory:/job`, if the line is for this tree.
    fn group<'a>(&self, line: &'a str) -> Option<&'a Path> {
        let (_, rest) = line.split_once(':')?;
        let (controllers, group) = rest.split_once(':')?;
        controllers.split(',').any(|controller| controller == self.controller).then(|| Path::new(group))
    }

    /// The mount on a line of `/proc/self/mountinfo`, if it shows this tree.
    fn mount(&self, line: &str) -> Option<CgroupMount> {
        let (place, kind) = line.split_once(" - ")?;
        let [_, _, _, root, folder, ..] = Vec::from_iter(place.split(' '))[..] else { return None };
        let [file_system, _, options] = Vec::from_iter(kind.split(' '))[..] else { return None };
        let has_controller = self.controller.is_empty() || options.split(',').any(|option| option == self.controller);
        // The kernel writes a space or a backslash in octal.
        let path = |text: &str| PathBuf::from(text.replace("\\040", " ").replace("\\134", "\\"));
        (file_system == self.file_system && has_controller)
            .then(|| CgroupMount { root: path(root), folder: path(folder) })
    }

    /// What one level has left, if it has a limit. In version 2 a file without one holds the word `max`.
    fn left_at(&self, level: &Path) -> Option<u64> {
        let number = |file: &str| fs::read_to_string(level.join(file)).ok()?.trim().parse::<u64>().ok();
        let own_limit = self.limit_files.iter().filter_map(|file| number(file)).min()?;
        let statistics = fs::read_to_string(level.join("memory.stat")).unwrap_or_default();
        let statistic = |key: &str| {
            statistics.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' ')?.parse::<u64>().ok())
        };
        let limit = self.inherited_limit.and_then(statistic).map_or(own_limit, |inherited| inherited.min(own_limit));
        let reclaimable = statistic(self.page_cache).unwrap_or(0).saturating_sub(statistic(self.shared).unwrap_or(0));
        let used = number(self.usage_file).unwrap_or(0).saturating_sub(reclaimable);
        Some(limit.saturating_sub(used))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The array has the group at the top of the mount, and the end of its line in mountinfo.
    fn left(groups: &str, [root, kind]: [&str; 2], files: &[(&str, &str)]) -> Option<u64> {
        let folder = tempfile::Builder::new().prefix("control groups").tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        let place = folder.path().to_str().unwrap().replace('\\', "\\134").replace(' ', "\\040");
        bytes_left_in(
            groups,
            &format!("1 0 8:1 / / rw - ext4 /dev/root rw\n30 1 0:26 {root} {place} rw shared:4 - {kind}\n"),
        )
    }

    fn in_version_2(files: &[(&str, &str)]) -> Option<u64> {
        left("0::/job/step\n", ["/", "cgroup2 cgroup2 rw,nsdelegate"], files)
    }

    #[test]
    fn siblings_use_up_the_limit_of_their_parent() {
        let parent = [("job/memory.max", "1000"), ("job/memory.current", "900")];
        let step = |limit| [("job/step/memory.max", limit), ("job/step/memory.current", "10")];
        assert_eq!(
            ["max", "500", "50"].map(|limit| in_version_2(&[parent, step(limit)].concat())),
            [100, 100, 40].map(Some)
        );
    }

    #[test]
    fn a_leaf_without_the_controller_has_the_limits_above_it() {
        assert_eq!(in_version_2(&[("job/step/cgroup.procs", "1"), ("memory.max", "700")]), Some(700));
        assert_eq!(in_version_2(&[("job/step/memory.max", "max"), ("job/memory.high", "max")]), None);
    }

    #[test]
    fn the_high_limit_counts_and_may_be_passed_already() {
        let with_usage =
            |usage| [("job/memory.max", "1000"), ("job/memory.high", "600"), ("job/memory.current", usage)];
        assert_eq!(["100", "650"].map(|usage| in_version_2(&with_usage(usage))), [Some(500), Some(0)]);
    }

    #[test]
    fn the_page_cache_is_free_but_tmpfs_is_not() {
        let statistics = ("job/memory.stat", "anon 100\nfile_mapped 7\nfile 800\nshmem_thp 3\nshmem 300");
        assert_eq!(in_version_2(&[("job/memory.max", "1000"), ("job/memory.current", "900"), statistics]), Some(600));
    }

    #[test]
    fn a_container_of_version_1_sees_its_own_group_at_the_top() {
        let files = [
            ("memory.limit_in_bytes", "9223372036854771712"),
            ("memory.usage_in_bytes", "500"),
            ("memory.stat", "cache 1\nhierarchical_memory_limit 2000\ntotal_cache 300\ntotal_shmem 100"),
        ];
        let groups = "5:cpu:/other\n4:hugetlb,memory:/docker/one\n0::/\n";
        assert_eq!(left(groups, ["/docker/one", "cgroup cgroup rw,hugetlb,memory"], &files), Some(1700));
        assert_eq!(left(groups, ["/docker/two", "cgroup cgroup rw,memory"], &files), None);
        assert_eq!(left(groups, ["/docker/one", "cgroup cgroup rw,cpu"], &files), None);
    }
}
