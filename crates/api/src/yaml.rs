//! YAML as kubectl reads it, and as kubectl can read it back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use serde_saphyr::{Error as ReadError, SerializeError as WriteError};

/// Reads every document of a YAML or JSON stream. Empty documents are left out, and so are fields
/// set to null, which the API server also drops.
pub fn read(input: impl std::io::Read) -> Result<Vec<Value>, ReadError> {
    read_as(input).map(without_nulls)
}

/// Like [`read`], for a text that any user of a cluster can write. Its aliases may expand to at most `bytes`.
pub fn read_within(text: &str, bytes: usize) -> Result<Vec<Value>, ReadError> {
    // The other limits apply to each document anew, so the number of documents needs a limit too.
    let budget = serde_saphyr::budget! {
        max_documents: 4,
        max_total_scalar_bytes: bytes,
        max_nodes: bytes / 16,
        enforce_alias_anchor_ratio: false,
    };
    let options = serde_saphyr::options! { legacy_octal_numbers: true, budget: budget };
    serde_saphyr::from_multiple_with_options(text, options).map(without_nulls)
}

fn without_nulls(mut documents: Vec<Value>) -> Vec<Value> {
    documents.retain(|document| !document.is_null());
    documents.iter_mut().for_each(drop_null_fields);
    documents
}

/// Reads every document into a type of the caller's. The caller limits the size of the text and of its aliases, since
/// the parser's limits count each document anew, and one List can be a whole cluster's objects.
pub fn read_as<T: DeserializeOwned>(mut input: impl std::io::Read) -> Result<Vec<T>, ReadError> {
    let budget = serde_saphyr::budget! {
        max_documents: usize::MAX,
        max_events: usize::MAX,
        max_nodes: usize::MAX,
        max_aliases: usize::MAX,
        max_anchors: usize::MAX,
        max_merge_keys: usize::MAX,
        max_recorded_anchor_events: usize::MAX,
        enforce_alias_anchor_ratio: false,
    };
    let alias_limits = serde_saphyr::alias_limits! { max_total_replayed_events: usize::MAX };
    // `defaultMode: 0644` is octal to kubectl.
    let options = serde_saphyr::options! { legacy_octal_numbers: true, budget: budget, alias_limits: alias_limits };
    serde_saphyr::read_with_options(&mut input, options).collect()
}

/// Describes an error in one line and in a user's terms.
pub fn explain(error: &ReadError) -> String {
    error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter)
}

/// A string as it is, and any other value as JSON. This is for fields in which YAML lets users leave out the quotes.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Writes one document.
pub fn write(value: &impl Serialize) -> Result<String, WriteError> {
    serde_saphyr::to_string(value)
}

fn drop_null_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_null_fields);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_null_fields),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_what_kubectl_reads() {
        let text = "\u{feff}---\r\n# nothing\r\n---\r\na: &base {mode: 0644}\r\nb:\r\n  <<: *base\r\n  env:\r\n---\r\n{\"c\": 1}\r\n";
        assert_eq!(read(text.as_bytes()).unwrap(), [json!({"a": {"mode": 420}, "b": {"mode": 420}}), json!({"c": 1})]);
    }

    #[test]
    fn neither_aliases_nor_documents_get_a_text_past_its_budget() {
        let aliased = |text: &str, count| format!("[&a {text}{}]\n", ", *a".repeat(count));
        let long = "x".repeat(1000);
        assert_eq!(read_within(&aliased(&long, 9), 16_000).unwrap(), [json!(vec![&long; 10])]);
        assert_eq!(read_within("\u{feff}---\r\na: 0644\r\nb:\r\n---\r\n", 16_000).unwrap(), [json!({"a": 420})]);
        for bomb in [aliased(&long, 20), aliased(&format!("[{}]", "[],".repeat(100)), 20), "a\n---\n".repeat(5)] {
            assert!(read_within(&bomb, 16_000).is_err(), "{bomb}");
        }
    }

    #[test]
    fn text_that_looks_like_another_type_is_quoted() {
        for text in ["yes", "N", "off", "null", "~", "", "0644", "1e3", "0x1F", "1_000", ".inf", "29500"] {
            let written = write(&json!({"value": text})).unwrap();
            assert!(written.contains(&format!("\"{text}\"")) || written.contains(&format!("'{text}'")), "{written}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn any_text_survives_a_round_trip(text in "([ \t\r\n#:'\"\\\\|>&*<=-]|[a-z0-9]{1,30}|\\PC|[\u{0}\u{7f}\u{85}\u{2028}\u{feff}]){0,20}") {
            let value = json!({"args": [text, {"value": text}], "labels": {text.clone(): "x"}});
            prop_assert_eq!(read(write(&value).unwrap().as_bytes()).unwrap(), [value]);
        }
    }
}
