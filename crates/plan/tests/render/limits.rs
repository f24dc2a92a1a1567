//! Input that is too large is refused, and costs no more than its size.

use trainyard_plan::{admission, owned_objects, placements};

use crate::support::{Case, JOBS};

#[test]
fn a_runtime_may_have_as_many_jobs_as_a_status_can_count() {
    let with = |count| (1..count).fold(Case::with("jax"), |case, at| case.extra_job(&format!("j{at}"), None));
    assert_eq!(with(100).plan().jobset.unwrap().spec.replicated_jobs.len(), 100);
    let case = with(101);
    assert_eq!(case.refused(JOBS, "101 jobs are too many").problems.len(), 1);
    let (job, runtime) = case.objects();
    assert!(admission::refuses(&admission::review_runtime(&runtime, None)));
    assert!(placements(&job, &runtime).is_empty());
}

#[test]
fn aliases_cannot_blow_an_annotation_up() {
    let bomb = format!("[&a {}, &b [{}], {}]\n---\n", "x".repeat(1000), "*a,".repeat(40), "*b,".repeat(1000));
    for text in [bomb.clone(), bomb.repeat(50)] {
        let problems = Case::with("jax").setting("empty-dirs", &text).plan().problems;
        assert!(problems[0].refuses() && problems[0].message.contains("is not YAML"), "{problems:?}");
    }
}

#[test]
fn the_hostfile_of_a_jobset_of_any_size_ends_just_past_what_a_config_map_holds() {
    let (job, runtime) = Case::mpi().objects();
    let mut jobset = Case::mpi().plan().jobset.unwrap();
    jobset.spec.replicated_jobs.iter_mut().for_each(|it| it.replicas = Some(i32::MAX));
    let hostfile = owned_objects(&job, &runtime, &jobset).hostfile.unwrap();
    assert_eq!(hostfile.data.unwrap()["hostfile"].len() >> 10, 1 << 10);
}
