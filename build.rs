//! Tells Cargo about the packs that are built in, so that a new file in one causes a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        println!("cargo::rerun-if-changed=mods");
    }
}
