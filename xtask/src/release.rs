//! Making the packages of a release, and trying both ways to install it outside the checkout.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    licences,
    shell::{command, output, root, run, target},
    studio,
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn check() -> Result<()> {
    let changed = output(&mut command("git status --porcelain")?)?;
    ensure!(changed.is_empty(), "commit these first:\n{changed}");
    licences::check()?;
    studio::build()?;
    let packages = package()?;

    let outside = tempfile::tempdir()?;
    let (git, packaged) = (outside.path().join("git"), outside.path().join("packaged"));
    let url = format!("file://{}", root().display());
    run(install(&git)?.args(["--locked", "--git", &url, "multiagent-cli"]))?;
    audit(&git)?;

    let mut cargo = install(&packaged)?;
    let unpack = |name: &str| {
        let archive = target().join(format!("package/{name}-{VERSION}.crate"));
        run(command("tar -xzf")?.arg(archive).current_dir(&packaged))?;
        anyhow::Ok(packaged.join(format!("{name}-{VERSION}")))
    };
    for name in packages.iter().filter(|&name| name != "multiagent-cli") {
        cargo.arg("--config").arg(format!("patch.crates-io.{name}.path={:?}", unpack(name)?));
    }
    run(cargo.args(["--locked", "--path"]).arg(unpack("multiagent-cli")?))?;
    audit(&packaged)?;
    serve(&packaged)?;
    println!("Both installs work. The packages are in {}.", target().join("package").display());
    Ok(())
}

/// Makes the packages, and gives their names.
///
/// Cargo checks each package against copies of the others, which it keeps under the path of the
/// build and their version. Only a new path keeps it from using those of an earlier commit.
fn package() -> Result<Vec<String>> {
    let (build, packages) = (tempfile::tempdir_in(target())?, target().join("package"));
    // Git ignores the built studio, so Cargo counts it as a change.
    let mut cargo = command("cargo package --workspace --locked --allow-dirty --target-dir")?;
    run(cargo.arg(build.path()))?;
    fs::create_dir_all(&packages)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(build.path().join("package"))? {
        let entry = entry?;
        let file = entry.file_name();
        if let Some(name) = file.to_string_lossy().strip_suffix(&format!("-{VERSION}.crate")) {
            fs::copy(entry.path(), packages.join(&file))?;
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

fn install(folder: &Path) -> Result<Command> {
    fs::create_dir_all(folder)?;
    let mut cargo = command("cargo install --root . --target-dir")?;
    cargo.arg(target().join("installs")).current_dir(folder);
    Ok(cargo)
}

fn installed(folder: &Path, line: &str) -> Command {
    let mut command =
        Command::new(folder.join(format!("bin/multiagent{}", env::consts::EXE_SUFFIX)));
    command.args(line.split(' ')).arg("--json").current_dir(folder);
    command
}

/// Finds the loop of the example, verifies it, and proves its mended copy.
fn audit(folder: &Path) -> Result<()> {
    fs::copy(root().join("examples/shop.econ"), folder.join("shop.econ"))?;
    for (line, code, field, due) in [
        (
            "audit shop.econ --reviewed --evidence e.json --write-mended mended",
            1,
            "verdict",
            "unbounded",
        ),
        ("verify e.json", 0, "status", "definitive"),
        ("audit mended/shop.econ --reviewed", 0, "verdict", "bounded"),
    ] {
        let ran = installed(folder, line).output()?;
        let report: Value = serde_json::from_slice(&ran.stdout)?;
        ensure!(
            ran.status.code() == Some(code) && report[field] == due,
            "`{line}` gave {report:#}"
        );
    }
    Ok(())
}

fn serve(folder: &Path) -> Result<()> {
    let mut server =
        installed(folder, "studio --port 0 --no-open").stdout(Stdio::piped()).spawn()?;
    let printed = BufReader::new(server.stdout.take().context("it has no output")?);
    let page = (|| {
        let line = printed.lines().map_while(Result::ok).find(|line| line.contains("http://"));
        let line = line.context("the package has no studio")?;
        let address = line.split('/').nth(2).context("it gives no address")?;
        let (mut stream, mut page) = (TcpStream::connect(address)?, String::new());
        write!(stream, "GET / HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
        stream.read_to_string(&mut page)?;
        anyhow::Ok(page)
    })();
    server.kill()?;
    server.wait()?;
    let page = page?;
    ensure!(page.starts_with("HTTP/1.1 200") && page.contains("<script"), "the studio gave {page}");
    Ok(())
}
