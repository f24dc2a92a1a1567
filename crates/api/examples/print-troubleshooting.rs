//! Prints the manual's page of reasons. `make generate` runs it.

fn main() {
    print!("{}", trainyard_api::reason::troubleshooting_page());
}
