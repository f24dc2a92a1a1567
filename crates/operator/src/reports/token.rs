//! Finds the pod that a token was issued to.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, Result};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use k8s_openapi::ByteString;
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, TokenReviewStatus};
use kube::Api;
use kube::api::PostParams;
use moka::sync::Cache;
use serde_json::Value;
use tokio::time::Instant;
use trainyard_api::configuration::StatusServer;
use trainyard_api::probe;
use trainyard_api::reporting::audience;

use super::probe_inbox::take_turn;
use crate::client::{CallError, Cluster, call_within};

/// The SDK keeps a token for as long. Whether its pod still lives is checked with each report.
const TRUSTED_FOR: Duration = Duration::from_mins(5);
/// A probe's token lasts this long. While it is in use it is not reviewed again, so a healthy job costs no requests.
const PROBE_TRUSTED_FOR: Duration = Duration::from_hours(24);
/// The SDK gives up after 5 s, and holds up the training until then.
const TIMEOUT: Duration = Duration::from_secs(4);
/// Each job gets a review this often whatever the limit says, so that a flood of tokens cannot make it look silent.
const RESERVE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq)]
pub(super) struct Bearer {
    pub namespace: String,
    pub pod_name: String,
    pub pod_uid: String,
}

pub struct Tokens {
    reviews: Api<TokenReview>,
    known: Cache<String, Bearer>,
    known_probes: Cache<String, ()>,
    /// Reviews are limited, because anyone who can reach the port can cause one.
    limit: DefaultDirectRateLimiter,
    /// When each job or probe last had a review beyond the limit, by its UID.
    spent_reserves: Cache<String, Instant>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unreviewed {
    #[error("there are more new tokens than statusServer.qps allows")]
    OverLimit,
    #[error(transparent)]
    Call(#[from] CallError),
}

/// Returns the pod that a token names. The signature is not checked, so this proves nothing.
pub(super) fn claimed_bearer(token: &str) -> Option<Bearer> {
    let payload = token.split('.').nth(1)?.replace('-', "+").replace('_', "/");
    let padding = "=".repeat(payload.len().next_multiple_of(4) - payload.len());
    let ByteString(claims) = serde_json::from_value((payload + &padding).into()).ok()?;
    let claims: Value = serde_json::from_slice(&claims).ok()?;
    let claim = |name| claims["kubernetes.io"]["pod"][name].as_str().map(str::to_owned);
    let namespace = claims["kubernetes.io"]["namespace"].as_str()?.into();
    Some(Bearer { namespace, pod_name: claim("name")?, pod_uid: claim("uid")? })
}

impl Tokens {
    pub fn new(cluster: &Cluster, server: &StatusServer) -> Result<Self> {
        let default = StatusServer::default();
        let qps = if server.qps == 0.0 { default.qps } else { server.qps };
        let period = Duration::try_from_secs_f64(1.0 / qps).ok().filter(|it| *it <= Duration::from_hours(1));
        let quota = period.and_then(Quota::with_period);
        let quota = quota.context("statusServer.qps must be from one an hour to 1e9, or 0 for the default")?;
        let burst = NonZeroU32::new(server.burst).or(NonZeroU32::new(default.burst)).unwrap_or(NonZeroU32::MIN);
        Ok(Self {
            reviews: cluster.all(),
            known: Cache::builder().time_to_live(TRUSTED_FOR).build(),
            known_probes: Cache::builder().time_to_idle(TRUSTED_FOR).time_to_live(PROBE_TRUSTED_FOR).build(),
            spent_reserves: Cache::builder().time_to_live(RESERVE_INTERVAL).build(),
            limit: RateLimiter::direct(quota.allow_burst(burst)),
        })
    }

    /// Returns `None` for a token that is not that of a pod in this namespace, or not for this job. `reserve` is the
    /// job's UID if the token claims to be from one of its live pods.
    pub(super) async fn bearer(
        &self,
        token: &str,
        (namespace, job): (&str, &str),
        reserve: Option<&str>,
    ) -> Result<Option<Bearer>, Unreviewed> {
        let audience = audience(namespace, job);
        let key = format!("{token}\n{audience}");
        if let Some(bearer) = self.known.get(&key) {
            return Ok(Some(bearer));
        }
        let bearer = self.review(token, namespace, audience, reserve).await?;
        Ok(bearer.inspect(|bearer| self.known.insert(key, bearer.clone())))
    }

    /// True if the token is that of the probe in this live pod. Each pod has a reserve, because a large job's pods all
    /// start at once.
    pub(super) async fn is_probe_of(&self, token: &str, pod: &Bearer) -> Result<bool, Unreviewed> {
        if self.known_probes.get(token).is_some() {
            return Ok(true);
        }
        let bearer = self.review(token, &pod.namespace, probe::AUDIENCE.into(), Some(&pod.pod_uid)).await?;
        let is_genuine = bearer.as_ref() == Some(pod);
        if is_genuine {
            self.known_probes.insert(token.into(), ());
        }
        Ok(is_genuine)
    }

    async fn review(
        &self,
        token: &str,
        namespace: &str,
        audience: String,
        reserve: Option<&str>,
    ) -> Result<Option<Bearer>, Unreviewed> {
        let takes_reserve = || reserve.is_some_and(|uid| take_turn(&self.spent_reserves, uid, RESERVE_INTERVAL));
        if self.limit.check().is_err() && !takes_reserve() {
            return Err(Unreviewed::OverLimit);
        }
        let spec = TokenReviewSpec { audiences: Some(vec![audience.clone()]), token: token.into() };
        let review = TokenReview { spec, ..TokenReview::default() };
        let review = call_within(TIMEOUT, self.reviews.create(&PostParams::default(), &review)).await?;
        Ok(review.status.and_then(|status| bearer_in(status, namespace, &audience)))
    }
}

fn bearer_in(status: TokenReviewStatus, namespace: &str, audience: &String) -> Option<Bearer> {
    if !status.authenticated? || !status.audiences?.contains(audience) {
        return None;
    }
    let user = status.user?;
    user.username?.strip_prefix(&format!("system:serviceaccount:{namespace}:"))?;
    let mut extra = user.extra?;
    let mut claim = |name| extra.remove(&format!("authentication.kubernetes.io/{name}"))?.pop();
    Some(Bearer { namespace: namespace.into(), pod_name: claim("pod-name")?, pod_uid: claim("pod-uid")? })
}
