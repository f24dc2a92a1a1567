//! Stops at once, with the fix, on a cluster where the watches could never start.

use anyhow::{Result, bail};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ConfigMap, Event, Namespace, Node, Pod, Service};
use kube::Resource;
use kube::api::ListParams;
use kube::core::ApiResource;
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::{ClusterTrainingRuntime, TrainingRuntime};
use trainyard_api::trainjob::TrainJob;

use crate::client::Raw;
use crate::client::{Cluster, call};

pub async fn check(cluster: &Cluster) -> Result<()> {
    const OUR_CRDS: &str = "install Trainyard's CRDs with `kubectl apply -k config/crds`";
    const BUILT_IN: &str = "check the server's address";
    can_list::<TrainJob>(cluster, OUR_CRDS).await?;
    can_list::<TrainingRuntime>(cluster, OUR_CRDS).await?;
    can_list::<ClusterTrainingRuntime>(cluster, OUR_CRDS).await?;
    can_list::<JobSet>(cluster, "install JobSet: https://jobset.sigs.k8s.io/docs/installation/").await?;
    can_list::<Job>(cluster, BUILT_IN).await?;
    can_list::<Pod>(cluster, BUILT_IN).await?;
    can_list::<Service>(cluster, BUILT_IN).await?;
    can_list::<Namespace>(cluster, BUILT_IN).await?;
    can_list::<Node>(cluster, BUILT_IN).await?;
    can_list::<Event>(cluster, BUILT_IN).await?;
    can_list::<ConfigMap>(cluster, BUILT_IN).await
}

async fn can_list<K>(cluster: &Cluster, if_missing: &str) -> Result<()>
where
    K: Resource<DynamicType = ()>,
{
    let api = cluster.any::<Raw<true>>(&ApiResource::erase::<K>(&()), None);
    let Err(error) = call(api.list(&ListParams::default().limit(1))).await else {
        return Ok(());
    };
    let kind = K::kind(&());
    match error.code() {
        Some(404) => bail!("the cluster does not serve {kind} in {}; {if_missing}", K::api_version(&())),
        Some(403) => bail!("{error}; give this user the ClusterRole in config/rbac.yaml"),
        _ => bail!("cannot list {kind}s: {error}"),
    }
}
