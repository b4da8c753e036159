//! Takes Plotly.js out of the `plotly` crate, so that neither the rest of that crate nor MathJax,
//! which comes with the script, is linked into a program.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "charts")]
    {
        let elements = plotly::Plot::offline_js_sources();
        let scripts = elements.split("</script>").filter_map(|it| Some(it.split_once('>')?.1));
        let mut scripts = scripts.filter(|script| script.starts_with("/**\n* plotly.js"));
        let script = scripts.next().expect("the crate `plotly` holds Plotly.js");
        let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
        std::fs::write(folder.join("plotly.js"), script).expect("Cargo has made the folder");
    }
}
