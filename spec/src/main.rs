//! Rewrites the specification's generated parts.

fn main() -> anyhow::Result<()> {
    for (path, text) in savecheck_spec::generated()? {
        std::fs::write(path, text)?;
    }
    Ok(())
}
