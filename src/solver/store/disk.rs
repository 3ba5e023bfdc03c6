//! Files that appear all at once, on local and on network file systems.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{NamedTempFile, PersistError};

/// A complete, synced file under a temporary name. Renaming it makes it appear all at once.
pub(super) fn stage(folder: &Path, text: &str) -> io::Result<NamedTempFile> {
    // An ordinary file, since a private one could not be combined by another user.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".transmat-").suffix(".tmp").make_in(folder, create)?;
    file.as_file_mut().write_all(text.as_bytes())?;
    file.as_file().sync_all().map(|()| file)
}

/// Gives a staged file its name, unless another file has it.
pub(super) fn publish_if_absent(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    staged.persist_noclobber(path).map(drop).or_else(|failure| publish_plainly(failure, path))
}

/// Some file systems have neither links nor a rename that will not replace. There, two processes
/// may both find the name free. Each part names its problem and split, so that mixes nothing up.
fn publish_plainly(failure: PersistError, path: &Path) -> io::Result<()> {
    if failure.error.kind() != ErrorKind::AlreadyExists && !path.try_exists()? {
        failure.file.persist(path)?;
    }
    Ok(())
}

/// Gives a file a name that is free and is never read, so that nothing in it is lost.
pub(super) fn set_aside(path: &Path) -> io::Result<()> {
    let mut names = (1u64..).map(|number| path.with_added_extension(format!("set-aside-{number}")));
    let free = names.find(|name| !name.exists()).expect("some number is free");
    match std::fs::rename(path, free) {
        // Another process was quicker.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Makes a renaming last. Only Unix can, or needs to, sync a folder.
pub(super) fn sync(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all().or_else(unless_unsupported) } else { Ok(()) }
}

/// Some network file systems refuse to sync a folder. A part that a crash loses is computed again.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    // On macOS ENOTSUP has no kind of its own.
    const APPLE_ENOTSUP: i32 = 45;
    let is_unsupported = matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported)
        || cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP);
    if is_unsupported { Ok(()) } else { Err(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_links_a_file_is_still_published_and_none_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("label");
        for text in ["first", "second"] {
            let file = stage(folder.path(), text).unwrap();
            publish_plainly(PersistError { error: ErrorKind::PermissionDenied.into(), file }, &path).unwrap();
            assert_eq!(std::fs::read_to_string(&path).unwrap(), "first");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_refused_sync_is_no_error_but_a_failed_one_is() {
        const EIO: i32 = 5;
        const ENOTSUP: i32 = 95;
        // This file system answers EINVAL.
        assert!(File::open("/proc").unwrap().sync_all().is_err() && sync(Path::new("/proc")).is_ok());
        assert!(unless_unsupported(io::Error::from_raw_os_error(ENOTSUP)).is_ok());
        assert!(unless_unsupported(io::Error::from_raw_os_error(EIO)).is_err());
    }
}
