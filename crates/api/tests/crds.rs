//! The checked-in CRDs against the Rust types.
#![cfg(test)]

use std::fs::File;

use trainyard_api::{crd, yaml};

#[test]
fn the_checked_in_crds_are_current() {
    for generated in crd::all().unwrap() {
        let plural = generated["spec"]["names"]["plural"].as_str().unwrap();
        let path = format!("{}/../../config/crds/{plural}.yaml", env!("CARGO_MANIFEST_DIR"));
        let is_current = yaml::read(File::open(&path).unwrap()).unwrap() == [generated];
        assert!(is_current, "{path} is stale; run `make generate`");
    }
}

#[test]
fn the_rule_that_allows_one_framework_names_each_of_them() {
    let [_, runtime, ..] = crd::all().unwrap();
    let schema = &runtime["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    let policy = &schema["properties"]["spec"]["properties"]["mlPolicy"];
    let rule = &policy["x-kubernetes-validations"][0];
    for name in policy["properties"].as_object().unwrap().keys().filter(|name| *name != "numNodes") {
        let [expression, message] = ["rule", "message"].map(|key| rule[key].as_str().unwrap());
        assert!(expression.contains(&format!("has(self.{name})")) && message.contains(name), "{rule} lacks {name}");
    }
}

#[test]
fn each_crd_fits_the_annotation_that_kubectl_apply_stores() {
    for crd in crd::all().unwrap() {
        let size = crd.to_string().len();
        assert!(size < 256 * 1024, "{} has {size} bytes", crd["metadata"]["name"]);
    }
}
