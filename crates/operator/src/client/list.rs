//! Reads a list one object at a time. An object can have megabytes, so even one page could exhaust the memory.

use std::fmt;
use std::io::{self, BufReader};

use futures::AsyncRead;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ListMeta;
use kube::api::ListParams;
use kube::core::Request;
use kube::{Api, Error};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_util::compat::FuturesAsyncReadCompatExt;
use tokio_util::io::SyncIoBridge;

use super::raw::Raw;

const PAGE_SIZE: u32 = 500;
/// The parser may be this many objects ahead of the caller.
const READ_AHEAD: usize = 2;

/// Passes each object to `take`, and returns the list's resource version.
pub(super) async fn list<const METADATA_ONLY: bool>(
    api: &Api<Raw<METADATA_ONLY>>,
    selectors: ListParams,
    mut take: impl FnMut(Raw),
) -> kube::Result<String> {
    let (collection, client) = (Request::new(api.resource_url()), api.clone().into_client());
    let mut params = selectors.limit(PAGE_SIZE);
    loop {
        let request = if METADATA_ONLY { collection.list_metadata(&params) } else { collection.list(&params) };
        let body = client.request_stream(request.map_err(Error::BuildRequest)?).await?;
        let page = read_page(Box::pin(body), &mut take).await?;
        params.continue_token = page.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(page.resource_version.unwrap_or_default());
        }
    }
}

/// serde can parse a stream only by blocking, so that takes a thread of its own.
async fn read_page(
    body: impl AsyncRead + Send + Unpin + 'static,
    take: &mut impl FnMut(Raw),
) -> kube::Result<ListMeta> {
    let (sender, mut items) = mpsc::channel(READ_AHEAD);
    let reader = BufReader::new(SyncIoBridge::new(body.compat()));
    let parser = spawn_blocking(move || serde_json::Deserializer::from_reader(reader).deserialize_map(Page(sender)));
    while let Some(item) = items.recv().await {
        take(item);
    }
    parser.await.map_err(|error| Error::ReadEvents(io::Error::other(error)))?.map_err(Error::SerdeError)
}

/// Sends a page's items away, and returns its metadata.
struct Page(mpsc::Sender<Raw>);

impl<'de> Visitor<'de> for Page {
    type Value = ListMeta;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of objects")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<ListMeta, A::Error> {
        let mut metadata = None;
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "items" => fields.next_value_seed(Items(&self.0))?,
                "metadata" => metadata = fields.next_value()?,
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        metadata.ok_or_else(|| de::Error::missing_field("metadata"))
    }
}

struct Items<'a>(&'a mpsc::Sender<Raw>);

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of objects, or null")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.blocking_send(item).map_err(|_| de::Error::custom("the list is no longer wanted"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures::channel::mpsc::unbounded;
    use futures::{TryStreamExt, io::Cursor};
    use kube::ResourceExt;

    use super::*;

    #[tokio::test]
    async fn an_object_is_passed_on_before_the_rest_of_its_page_has_come() {
        let (body, chunks) = unbounded::<io::Result<&[u8]>>();
        body.unbounded_send(Ok(br#"{"kind": "List", "items": [{"metadata": {"name": "a"}}, "#)).unwrap();
        let (mut body, mut names) = (Some(body), Vec::new());
        let mut take = |item: Raw| {
            names.push(item.name_any());
            let rest = br#"{"metadata": {"name": "b"}}], "metadata": {"continue": "next"}}"#;
            body.take().inspect(|body| body.unbounded_send(Ok(rest)).unwrap());
        };
        let page = read_page(chunks.into_async_read(), &mut take).await.unwrap();
        assert_eq!((names.concat(), page.continue_), ("ab".into(), Some("next".into())));
    }

    #[tokio::test]
    async fn a_page_may_be_empty_but_not_cut_short() {
        for (text, is_valid) in [
            (r#"{"metadata": {}, "items": null}"#, true),
            (r#"{"metadata": {}, "items": []}"#, true),
            (r#"{"metadata": {}, "items": [{"metadata": {}}"#, false),
            (r#"{"items": []}"#, false),
        ] {
            assert_eq!(read_page(Cursor::new(text), &mut drop).await.is_ok(), is_valid, "{text}");
        }
    }
}
