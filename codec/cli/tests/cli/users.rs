//! Permissions in a sandbox. They do not bind root, so root runs the program as another user.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use crate::{PROGRAM, Ran, Sandbox};

pub(crate) const NOBODY: u32 = 65_534;

impl Sandbox {
    pub(crate) fn is_roots(&self) -> bool {
        fs::metadata(self.path("")).unwrap().uid() == 0
    }

    pub(crate) fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub(crate) fn run_without_privileges(&self, line: &str) -> Ran {
        if !self.is_roots() {
            return self.run(line);
        }
        // The other user may not reach the build's folder. `cp` makes the copy, since a file that
        // this process had open for writing while another test forked could not be run.
        let copied = self.command("cp").args([PROGRAM, "savecheck"]).status();
        assert!(copied.unwrap().success());
        self.set_mode("", 0o755);
        let mut command = self.command(self.path("savecheck").to_str().unwrap());
        command.args(shlex::split(line).unwrap()).uid(NOBODY);
        command.output().unwrap().into()
    }
}
