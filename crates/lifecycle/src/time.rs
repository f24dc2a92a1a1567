//! How long things that happen in a healthy job may take before they are worth a word.

use k8s_openapi::jiff::SignedDuration;

/// A refusal or a lack of room that a controller is about to get past, as in a new namespace or during a restart.
pub(crate) const HICCUP: SignedDuration = SignedDuration::from_secs(5);
/// A controller's silence.
pub(crate) const CONTROLLER_DELAY: SignedDuration = SignedDuration::from_secs(10);
/// Another try at a pull or a download. One that lasts longer has got past what stopped the last.
pub(crate) const RETRY: SignedDuration = SignedDuration::from_mins(2);
/// `startup-timeout`, unless someone set it.
pub(crate) const STARTUP: SignedDuration = SignedDuration::from_mins(5);
/// A node's absence, or its delay in removing a pod.
pub(crate) const BLIP: SignedDuration = SignedDuration::from_mins(1);
/// Between two looks at a cause whose end may not bring a look by itself.
pub(crate) const UNWATCHED: SignedDuration = SignedDuration::from_secs(30);
