//! `devdocs mcp`: its help. The server is a front end of its own, in `mcp/`.

const EXAMPLES: &str = "\
Examples:
  devdocs mcp               For a client that starts its servers in the project
  devdocs -C ~/src/app mcp  For one that starts them elsewhere";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}
