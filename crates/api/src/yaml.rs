//! YAML as kubectl reads it, and as kubectl can read it back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use serde_saphyr::{Error as ReadError, SerializeError as WriteError};

/// Reads every document of a YAML or JSON stream. Empty documents are left out, and so are fields
/// set to null, which the API server also drops.
pub fn read(input: impl std::io::Read) -> Result<Vec<Value>, ReadError> {
    let mut documents: Vec<Value> = read_as(input)?;
    documents.retain(|document| !document.is_null());
    documents.iter_mut().for_each(drop_null_fields);
    Ok(documents)
}

/// Reads every document into a type of the caller's.
pub fn read_as<T: DeserializeOwned>(mut input: impl std::io::Read) -> Result<Vec<T>, ReadError> {
    // A sweep is many small documents, or many aliases of one anchor. The limits on what aliases expand to remain.
    let budget = serde_saphyr::budget! { max_documents: usize::MAX, enforce_alias_anchor_ratio: false };
    // `defaultMode: 0644` is octal to kubectl.
    let options = serde_saphyr::options! { legacy_octal_numbers: true, budget: budget };
    serde_saphyr::read_with_options(&mut input, options).collect()
}

/// What is wrong, in one line and in a user's terms.
pub fn explain(error: &ReadError) -> String {
    error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter)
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
