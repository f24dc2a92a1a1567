//! Asks the API server whether a token may get the metrics.

use std::num::NonZeroU32;
use std::time::Duration;

use axum::http::StatusCode;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, UserInfo};
use k8s_openapi::api::authorization::v1::{NonResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec};
use kube::api::PostParams;
use moka::sync::Cache;

use crate::client::{CallError, Cluster, call};

pub(super) const PATH: &str = "/metrics";
const TRUSTED_FOR: Duration = Duration::from_mins(1);
const NEW_TOKENS_PER_SECOND: NonZeroU32 = NonZeroU32::new(5).unwrap();

pub(super) struct Scrapers {
    cluster: Cluster,
    admitted: Cache<String, ()>,
    /// Reviews are limited, because anyone who can reach the port can cause one.
    limit: DefaultDirectRateLimiter,
}

impl Scrapers {
    pub fn new(cluster: &Cluster) -> Self {
        let limit = RateLimiter::direct(Quota::per_second(NEW_TOKENS_PER_SECOND));
        Self { cluster: cluster.clone(), admitted: Cache::builder().time_to_live(TRUSTED_FOR).build(), limit }
    }

    pub async fn admit(&self, token: &str) -> Result<(), StatusCode> {
        if self.admitted.contains_key(token) {
            return Ok(());
        }
        self.limit.check().map_err(|_| StatusCode::TOO_MANY_REQUESTS)?;
        let unanswered = |error: CallError| {
            tracing::warn!(cause = error.to_string(), "cannot review a scraper");
            StatusCode::INTERNAL_SERVER_ERROR
        };
        let user = self.user_of(token).await.map_err(unanswered)?.ok_or(StatusCode::UNAUTHORIZED)?;
        if !self.may_scrape(user).await.map_err(unanswered)? {
            return Err(StatusCode::FORBIDDEN);
        }
        self.admitted.insert(token.into(), ());
        Ok(())
    }

    async fn user_of(&self, token: &str) -> Result<Option<UserInfo>, CallError> {
        let review = TokenReview { spec: TokenReviewSpec { audiences: None, token: token.into() }, ..<_>::default() };
        let review = call(self.cluster.all().create(&PostParams::default(), &review)).await?;
        Ok(review.status.filter(|it| it.authenticated == Some(true)).and_then(|it| it.user))
    }

    async fn may_scrape(&self, UserInfo { username, uid, groups, extra }: UserInfo) -> Result<bool, CallError> {
        let wanted = NonResourceAttributes { path: Some(PATH.into()), verb: Some("get".into()) };
        let spec = SubjectAccessReviewSpec {
            user: username,
            uid,
            groups,
            extra,
            non_resource_attributes: Some(wanted),
            resource_attributes: None,
        };
        let review = SubjectAccessReview { spec, ..<_>::default() };
        Ok(call(self.cluster.all().create(&PostParams::default(), &review)).await?.status.is_some_and(|it| it.allowed))
    }
}
