//! The socket that a worker connects to, in a folder that only this user may enter.

use std::{io, path::Path};

pub use platform::{Listener, Stream, listen, private_folder};

#[cfg(unix)]
mod platform {
    pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};
    use std::{env, fs::Permissions, os::unix::fs::PermissionsExt};

    use super::{Path, io};

    /// The whole path of a socket may have only about 100 bytes.
    const LONGEST_PARENT: usize = 70;

    pub fn private_folder() -> io::Result<tempfile::TempDir> {
        let mut parent = std::path::absolute(env::temp_dir())?;
        if parent.as_os_str().len() > LONGEST_PARENT {
            parent = "/tmp".into();
        }
        tempfile::Builder::new()
            .prefix("rulebook-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)
    }

    pub fn listen(path: &Path) -> io::Result<Listener> {
        Listener::bind(path)
    }
}

/// No worker is started here, so these only let the rest compile.
#[cfg(not(unix))]
mod platform {
    pub use std::net::{TcpListener as Listener, TcpStream as Stream};

    use super::{Path, io};

    pub fn private_folder() -> io::Result<tempfile::TempDir> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn listen(_path: &Path) -> io::Result<Listener> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
