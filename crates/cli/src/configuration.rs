//! The `--config` option.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use trainyard_api::configuration::Configuration;

use crate::files::Source;
use crate::input;

#[derive(Args)]
pub struct ConfigFile {
    /// The operator's Configuration file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFile {
    pub fn load(&self) -> Result<Configuration> {
        let Some(path) = &self.config else { return Ok(Configuration::default()) };
        let source = Source::open(path)?;
        let documents = source.documents().map_err(|error| error.into_error(&source))?;
        let Ok([document]) = <[_; 1]>::try_from(documents) else {
            bail!("{} must hold one object, a Configuration", source.name);
        };
        input::parse(document)
            .map(|loaded| loaded.object)
            .map_err(|fault| anyhow!("{}: {}", source.name, fault.message))
    }
}
