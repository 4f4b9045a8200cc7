//! Names the library, and compiles the one function that Rust cannot write: it catches C++ exceptions.

fn main() {
    println!("cargo::rerun-if-changed=src/catch.cpp");
    // Without a name of its own, a program would look for the library at the path that it was linked from.
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libbrevet.so"),
        Ok("macos") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libbrevet.dylib")
        }
        _ => {}
    }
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
