//! Compiles the one function that Rust cannot write: it catches C++ exceptions.

fn main() {
    println!("cargo::rerun-if-changed=src/catch.cpp");
    let mut build = cc::Build::new();
    if build.get_compiler().is_like_msvc() {
        // By default MSVC takes it that no `extern "C"` function throws.
        build.flag("/EHs");
    }
    build
        .cpp(true)
        .file("src/catch.cpp")
        .compile("brevet_catch");
}
