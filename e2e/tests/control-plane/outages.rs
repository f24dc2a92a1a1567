//! What jobs read, and what new ones get, while a part of the cluster is down.
