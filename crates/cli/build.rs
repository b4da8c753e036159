//! Builds the command again when the studio has been built, since it embeds those files.

fn main() {
    println!("cargo::rerun-if-changed=bundle");
}
