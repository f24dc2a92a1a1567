//! Features that the API describes and this release lacks. A job that needs one is not rendered at all.

use trainyard_api::runtime::Runtime;

use crate::problem::{Field, Problems, Severity};

pub(crate) fn check(runtime: &Runtime, problems: &mut Problems) {
    if runtime.spec.ml_policy.as_ref().is_some_and(|policy| policy.flux.is_some()) {
        let (field, fix) = (Field::in_runtime("spec.mlPolicy.flux"), "use a runtime with the mpi policy");
        problems.unsupported(problems.fatal_for_jobs(), field, "Flux", fix);
    }
    if runtime.spec.scheduling.is_some() {
        let (field, fix) = (Field::in_runtime("spec.scheduling"), "for a gang, use podGroupPolicy in its place");
        problems.unsupported(Severity::Fatal, field, "workload-aware scheduling", fix);
    }
}
