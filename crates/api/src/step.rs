//! The steps of a TrainJob: the two initializers and the trainer.

/// The label on a Job template that says which step of a TrainJob that replicated job is.
pub const STEP_LABEL: &str = "trainer.kubeflow.org/trainjob-ancestor-step";

/// A value of [`STEP_LABEL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Step {
    /// This step fetches the dataset.
    DatasetInitializer,
    /// This step fetches the model.
    ModelInitializer,
    /// This step runs the training.
    Trainer,
}

impl Step {
    /// The steps, in the order in which they run.
    pub const ALL: [Self; 3] = [Self::DatasetInitializer, Self::ModelInitializer, Self::Trainer];

    /// The container that takes the TrainJob's settings for this step.
    pub const fn container_name(self) -> &'static str {
        match self {
            Self::DatasetInitializer => "dataset-initializer",
            Self::ModelInitializer => "model-initializer",
            Self::Trainer => "node",
        }
    }
}
