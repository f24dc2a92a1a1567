//! The options `--config` and `--feature-gates`.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow, bail};
use clap::Args;
use trainyard_api::configuration::{Configuration, DEFAULT_NAMESPACE, Defaults};

use crate::input::files::Source;
use crate::input::objects;
use crate::terminal;

#[derive(Args)]
pub struct ConfigFile {
    /// The operator's Configuration file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Such as TrainJobStatus=true; they beat the file's
    #[arg(long, value_name = "GATES", value_delimiter = ',')]
    feature_gates: Vec<String>,
}

impl ConfigFile {
    pub fn load(&self) -> Result<Configuration> {
        let mut configuration = self.read()?;
        for gate in self.feature_gates.iter().filter(|gate| !gate.is_empty()) {
            configuration.feature_gates.set(gate).map_err(Error::msg)?;
        }
        Ok(configuration)
    }

    /// The defaults of an operator in the shipped manifests' namespace. This prints the warnings that it would log.
    pub fn defaults(&self) -> Result<Defaults> {
        let configuration = self.load()?;
        for warning in trainyard_operator::unsupported_settings(&configuration)? {
            terminal::warning(&format!("in the configuration, {warning}"));
        }
        Ok(configuration.defaults_from(DEFAULT_NAMESPACE))
    }

    fn read(&self) -> Result<Configuration> {
        let Some(path) = &self.config else { return Ok(Configuration::default()) };
        let source = Source::open(path)?;
        let documents = source.documents().map_err(|error| error.into_error(&source))?;
        let Ok([document]) = <[_; 1]>::try_from(documents) else {
            bail!("{} must hold one object, a Configuration", source.name);
        };
        objects::parse(document)
            .map(|loaded| loaded.object)
            .map_err(|fault| anyhow!("{}: {}", source.name, fault.message))
    }
}
