//! Writes the CRDs into the given directory. `make generate` runs it.

use std::error::Error;
use std::path::PathBuf;

use trainyard_api::{crd, yaml};

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: generate-crds DIRECTORY")?);
    for crd in crd::all()? {
        let plural = crd["spec"]["names"]["plural"].as_str().ok_or("a CRD has no plural")?;
        let text = format!("# Generated from crates/api by `make generate`. Do not edit.\n{}", yaml::write(&crd)?);
        std::fs::write(directory.join(format!("{plural}.yaml")), text)?;
    }
    Ok(())
}
