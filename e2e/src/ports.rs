//! Programs that reach the ports inside the cluster's network.

use std::ffi::OsStr;
use std::process::Command;

use crate::client::output;
use crate::{CHECKOUT, Lab};

impl Lab {
    /// A command that runs inside the cluster's network, which has no route out.
    pub fn in_cluster(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(format!("{CHECKOUT}/e2e/cluster/cluster.sh"));
        command.arg("exec").arg(program);
        command
    }

    /// One of the scripts in `e2e/python`.
    pub fn script(&self, name: &str) -> Command {
        let mut python = self.in_cluster(self.connection.access.join("client/bin/python"));
        python.arg(format!("{CHECKOUT}/e2e/python/{name}.py"));
        python
    }

    /// The code and the body of the answer to a GET, with a bearer token if there is one.
    pub fn fetch(&self, url: &str, token: Option<&str>) -> (u16, String) {
        let answer = output(self.script("get").arg(url).args(token));
        let (code, body) = answer.split_once(' ').unwrap();
        (code.parse().unwrap(), body.into())
    }

    /// Runs one of the harness's programs from the root of the repository. It must succeed.
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        output(self.in_cluster(program).args(arguments).current_dir(CHECKOUT))
    }
}
