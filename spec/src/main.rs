//! Rewrites the specification's generated parts.

fn main() -> anyhow::Result<()> {
    let parts = [savecheck_spec::generated()?, savecheck_spec::case_pages()?];
    for (path, text) in parts.concat() {
        std::fs::create_dir_all(path.with_file_name(""))?;
        std::fs::write(path, text)?;
    }
    Ok(())
}
