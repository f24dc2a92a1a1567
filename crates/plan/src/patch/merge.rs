//! The parts of Kubernetes' strategic merge that a runtime patch can reach.

use serde_json::Value;
use trainyard_api::JsonObject;

/// The other fields of these objects depend on their `type`, so a patch with another type replaces the object.
const TYPED_UNIONS: [&str; 2] = ["seccompProfile", "appArmorProfile"];

pub(super) fn scalar<T: Clone>(value: &mut Option<T>, patch: Option<&T>) {
    if patch.is_some() {
        *value = patch.cloned();
    }
}

pub(super) fn optional_object(value: &mut Option<JsonObject>, patch: Option<&JsonObject>) {
    if let Some(patch) = patch {
        object(value.get_or_insert_default(), patch);
    }
}

/// Merges objects field by field. A list replaces the earlier one unless it is empty.
pub(super) fn object(fields: &mut JsonObject, patch: &JsonObject) {
    for (name, new) in patch {
        match (fields.get_mut(name), new) {
            (Some(_), Value::Array(items)) if items.is_empty() => {}
            (Some(Value::Object(old)), Value::Object(new))
                if !TYPED_UNIONS.contains(&name.as_str()) || old.get("type") == new.get("type") =>
            {
                object(old, new);
            }
            _ => drop(fields.insert(name.clone(), new.clone())),
        }
    }
}

/// Merges a keyed list. `combine` gets each patch item with the item that it matches, if any.
///
/// The patch's items keep their order, and so do the untouched ones. An untouched item goes first only if it stood
/// before the next patch item, so `[a, b]` and `[x]` give `[x, a, b]`, and `[a, b]` and `[b, x]` give `[a, b, x]`.
pub(super) fn list<T, P>(
    items: &mut Vec<T>,
    patches: &[P],
    matches: impl Fn(&T, &P) -> bool,
    combine: impl Fn(Option<T>, &P) -> Option<T>,
) {
    let mut old: Vec<_> = items.drain(..).map(Some).collect();
    let mut merged = Vec::new();
    for patch in patches {
        let place = old.iter().position(|item| item.as_ref().is_some_and(|item| matches(item, patch)));
        let existing = place.and_then(|place| old[place].take());
        if let Some(item) = combine(existing, patch) {
            merged.push((place, item));
        }
    }
    for (place, item) in merged {
        items.extend(old[..place.unwrap_or(0)].iter_mut().filter_map(Option::take));
        items.push(item);
    }
    items.extend(old.into_iter().flatten());
}

#[cfg(test)]
mod tests {
    #[test]
    fn lists_interleave_as_in_a_strategic_merge() {
        for (old, patch, expected) in [
            ("ab", "x", "xab"),
            ("ab", "bx", "abx"),
            ("ab", "ax", "axb"),
            ("ab", "xb", "xab"),
            ("abc", "ca", "bca"),
            ("abc", "", "abc"),
            ("", "xy", "xy"),
        ] {
            let mut items: Vec<_> = old.chars().collect();
            super::list(&mut items, &patch.chars().collect::<Vec<_>>(), PartialEq::eq, |_, new| Some(*new));
            assert_eq!(String::from_iter(items), expected, "{old} + {patch}");
        }
    }
}
